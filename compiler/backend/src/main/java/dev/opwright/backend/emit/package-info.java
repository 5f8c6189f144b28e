/** Internal: assembly text. */
@NullMarked
package dev.opwright.backend.emit;

import org.jspecify.annotations.NullMarked;
