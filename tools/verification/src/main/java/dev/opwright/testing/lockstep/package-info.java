/** Internal: follows a core's trace on the emulator. */
@NullMarked
package dev.opwright.testing.lockstep;

import org.jspecify.annotations.NullMarked;
