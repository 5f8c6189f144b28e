/** Compiles IL for any described processor. */
@NullMarked
package dev.opwright.backend;

import org.jspecify.annotations.NullMarked;
