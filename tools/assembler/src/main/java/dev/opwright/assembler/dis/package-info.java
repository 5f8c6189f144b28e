/** Internal: listings and source text from binaries. */
@NullMarked
package dev.opwright.assembler.dis;

import org.jspecify.annotations.NullMarked;
