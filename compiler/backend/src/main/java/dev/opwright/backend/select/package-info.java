/** Internal: trees to instructions. */
@NullMarked
package dev.opwright.backend.select;

import org.jspecify.annotations.NullMarked;
