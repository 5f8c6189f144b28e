/** Internal: the default dialect. */
@NullMarked
package dev.opwright.assembler.dialects.opwright;

import org.jspecify.annotations.NullMarked;
