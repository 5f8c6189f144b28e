/** The codes of findings about Modula-2. */
@NullMarked
package dev.opwright.modula2.codes;

import org.jspecify.annotations.NullMarked;
