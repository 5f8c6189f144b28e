/** Internal: turns a typed VADL instruction set into declarations of the common syntax tree. */
@NullMarked
package dev.opwright.readers.vadl.translate;

import org.jspecify.annotations.NullMarked;
