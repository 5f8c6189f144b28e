/** Public: the surroundings that programs run in, which are Linux, CP/M or a bare board. */
@NullMarked
package dev.opwright.emulator.hosts;

import org.jspecify.annotations.NullMarked;
