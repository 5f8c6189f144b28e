/** Internal: what the calls of a whole program allow, such as static frames. */
@NullMarked
package dev.opwright.backend.plan;

import org.jspecify.annotations.NullMarked;
