/** Internal: encoders and legal values, derived from operands' access functions. */
@NullMarked
package dev.opwright.isa.inverse;

import org.jspecify.annotations.NullMarked;
