/** Internal: fetches, interprets and schedules guest code. */
@NullMarked
package dev.opwright.emulator.engine;

import org.jspecify.annotations.NullMarked;
