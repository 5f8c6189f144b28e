/** Internal: random programs for any description. */
@NullMarked
package dev.opwright.testing.programs;

import org.jspecify.annotations.NullMarked;
