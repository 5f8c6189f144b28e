/** Internal: ld65's configurations, and the placing of segments as they say. */
@NullMarked
package dev.opwright.assembler.ld65;

import org.jspecify.annotations.NullMarked;
