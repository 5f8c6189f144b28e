/** Internal: the way from a machine to its controls. */
@NullMarked
package dev.opwright.emulator.internal;

import org.jspecify.annotations.NullMarked;
