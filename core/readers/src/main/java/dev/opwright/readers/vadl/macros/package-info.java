/** Internal: VADL text to tokens, with every macro written out. */
@NullMarked
package dev.opwright.readers.vadl.macros;

import org.jspecify.annotations.NullMarked;
