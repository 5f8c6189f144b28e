/** Internal: the storage behind address spaces. */
@NullMarked
package dev.opwright.emulator.memory;

import org.jspecify.annotations.NullMarked;
