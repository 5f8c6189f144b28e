/** Linker scripts in GNU ld's language: reading them, and placing sections as they say. */
@NullMarked
package dev.opwright.assembler.script;

import org.jspecify.annotations.NullMarked;
