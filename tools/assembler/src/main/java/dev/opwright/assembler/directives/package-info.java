/** Internal: directives that several dialects list. None of them knows which dialect it serves. */
@NullMarked
package dev.opwright.assembler.directives;

import org.jspecify.annotations.NullMarked;
