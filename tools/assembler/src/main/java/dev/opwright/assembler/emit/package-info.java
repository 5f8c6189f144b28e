/** Internal: the third pass, which resolves names and writes bytes. */
@NullMarked
package dev.opwright.assembler.emit;

import org.jspecify.annotations.NullMarked;
