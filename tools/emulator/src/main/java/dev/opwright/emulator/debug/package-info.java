/** Internal: the profile of a run, and the server for GDB. */
@NullMarked
package dev.opwright.emulator.debug;

import org.jspecify.annotations.NullMarked;
