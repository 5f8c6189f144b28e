/** Internal: register allocation, frames and block order. */
@NullMarked
package dev.opwright.backend.machine;

import org.jspecify.annotations.NullMarked;
