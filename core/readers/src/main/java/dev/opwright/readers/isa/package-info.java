/** Internal: the parser of the .isa language. */
@NullMarked
package dev.opwright.readers.isa;

import org.jspecify.annotations.NullMarked;
