/** Internal: Modula-2 and IL sources to one linked IL program. */
@NullMarked
package dev.opwright.modula2;

import org.jspecify.annotations.NullMarked;
