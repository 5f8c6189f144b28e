/** Internal: values of over 64 bits, and their arithmetic, as formulas of 64 bits each. */
@NullMarked
package dev.opwright.isa.wide;

import org.jspecify.annotations.NullMarked;
