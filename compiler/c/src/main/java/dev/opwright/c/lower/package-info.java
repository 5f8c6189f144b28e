/** The typed tree to IL. */
@NullMarked
package dev.opwright.c.lower;

import org.jspecify.annotations.NullMarked;
