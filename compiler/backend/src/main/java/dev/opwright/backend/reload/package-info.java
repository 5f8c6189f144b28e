/**
 * Internal: for processors with few or special registers, the search that brings operands from
 * their homes to each instruction.
 */
@NullMarked
package dev.opwright.backend.reload;

import org.jspecify.annotations.NullMarked;
