/** Internal: IL to trees of the processor's own width. */
@NullMarked
package dev.opwright.backend.lower;

import org.jspecify.annotations.NullMarked;
