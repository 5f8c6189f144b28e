/** Internal: from bytes to instructions and their text. */
@NullMarked
package dev.opwright.isa.decode;

import org.jspecify.annotations.NullMarked;
