/** The emulator's public API: a machine, its address spaces and its devices. */
@NullMarked
package dev.opwright.emulator;

import org.jspecify.annotations.NullMarked;
