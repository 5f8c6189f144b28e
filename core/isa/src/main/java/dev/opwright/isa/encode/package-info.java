/** Internal: from text to instructions and their bytes. */
@NullMarked
package dev.opwright.isa.encode;

import org.jspecify.annotations.NullMarked;
