/** Internal: the second pass, which places everything and settles sizes. */
@NullMarked
package dev.opwright.assembler.decide;

import org.jspecify.annotations.NullMarked;
