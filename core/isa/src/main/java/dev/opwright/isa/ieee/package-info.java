/** Internal: IEEE 754 arithmetic in any binary format, computed exactly and then rounded. */
@NullMarked
package dev.opwright.isa.ieee;

import org.jspecify.annotations.NullMarked;
