/** Internal: sources for sjasmplus. */
@NullMarked
package dev.opwright.assembler.dialects.sjasmplus;

import org.jspecify.annotations.NullMarked;
