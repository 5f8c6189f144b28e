/** Internal: single-step vectors, which are read, run and written. */
@NullMarked
package dev.opwright.testing.vectors;

import org.jspecify.annotations.NullMarked;
