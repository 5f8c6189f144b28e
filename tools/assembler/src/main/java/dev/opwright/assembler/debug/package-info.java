/** Internal: which source line gave which code, and the DWARF sections that say so. */
@NullMarked
package dev.opwright.assembler.debug;

import org.jspecify.annotations.NullMarked;
