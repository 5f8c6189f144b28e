/** Assembly text to memory images, and back. */
@NullMarked
package dev.opwright.assembler;

import org.jspecify.annotations.NullMarked;
