/** Internal: the source of decoders and disassemblers. */
@NullMarked
package dev.opwright.generator.decoder;

import org.jspecify.annotations.NullMarked;
