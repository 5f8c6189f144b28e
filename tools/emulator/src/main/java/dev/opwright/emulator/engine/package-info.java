/** Internal: a machine's state, and its decoded and translated code. */
@NullMarked
package dev.opwright.emulator.engine;

import org.jspecify.annotations.NullMarked;
