/** Internal: the registers and memories of a processor. */
@NullMarked
package dev.opwright.isa.state;

import org.jspecify.annotations.NullMarked;
