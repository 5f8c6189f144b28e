/** Internal: sources for GNU as, such as gcc emits. */
@NullMarked
package dev.opwright.assembler.dialects.gnu;

import org.jspecify.annotations.NullMarked;
