/** Internal: gives VADL's names, types and operations their meaning, as bit-vector formulas. */
@NullMarked
package dev.opwright.readers.vadl.typing;

import org.jspecify.annotations.NullMarked;
