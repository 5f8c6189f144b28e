/** Internal: Verilog for those who build the processor. */
@NullMarked
package dev.opwright.generator.verilog;

import org.jspecify.annotations.NullMarked;
