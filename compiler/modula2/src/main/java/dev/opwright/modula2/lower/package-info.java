/** Internal: the checked tree to IL. */
@NullMarked
package dev.opwright.modula2.lower;

import org.jspecify.annotations.NullMarked;
