/** Internal: the first pass, which reads the source once. */
@NullMarked
package dev.opwright.assembler.gather;

import org.jspecify.annotations.NullMarked;
