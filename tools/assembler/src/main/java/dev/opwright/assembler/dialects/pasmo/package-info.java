/** Internal: sources for pasmo. */
@NullMarked
package dev.opwright.assembler.dialects.pasmo;

import org.jspecify.annotations.NullMarked;
