/** Internal: Modula-2 text to a syntax tree. */
@NullMarked
package dev.opwright.modula2.syntax;

import org.jspecify.annotations.NullMarked;
