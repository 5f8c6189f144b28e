/** Internal: the syntax tree of a description, before any name has a meaning. */
@NullMarked
package dev.opwright.readers.syntax;

import org.jspecify.annotations.NullMarked;
