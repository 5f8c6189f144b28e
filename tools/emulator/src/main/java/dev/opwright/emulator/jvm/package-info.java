/** Internal: behaviours to JVM bytecode, for the interpreter's handlers and for regions. */
@NullMarked
package dev.opwright.emulator.jvm;

import org.jspecify.annotations.NullMarked;
