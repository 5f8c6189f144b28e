/** Internal: the instruction set, for other tools. */
@NullMarked
package dev.opwright.generator.export;

import org.jspecify.annotations.NullMarked;
