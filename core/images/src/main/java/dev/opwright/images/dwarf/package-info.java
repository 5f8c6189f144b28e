/** Internal: DWARF's numbers, and the reader of its line tables. */
@NullMarked
package dev.opwright.images.dwarf;

import org.jspecify.annotations.NullMarked;
