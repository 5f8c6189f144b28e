/** Internal: what the compiler derives from a description. */
@NullMarked
package dev.opwright.backend.derive;

import org.jspecify.annotations.NullMarked;
