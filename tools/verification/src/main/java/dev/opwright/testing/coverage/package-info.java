/** Internal: which instructions and paths of a description have run. */
@NullMarked
package dev.opwright.testing.coverage;

import org.jspecify.annotations.NullMarked;
