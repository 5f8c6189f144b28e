/** Internal: sources for ca65. */
@NullMarked
package dev.opwright.assembler.dialects.ca65;

import org.jspecify.annotations.NullMarked;
