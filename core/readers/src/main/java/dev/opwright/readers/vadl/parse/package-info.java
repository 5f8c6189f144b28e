/** Internal: VADL's syntax tree and its parser. */
@NullMarked
package dev.opwright.readers.vadl.parse;

import org.jspecify.annotations.NullMarked;
