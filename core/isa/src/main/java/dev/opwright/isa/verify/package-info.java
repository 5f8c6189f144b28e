/** Internal: checks of a description against itself. */
@NullMarked
package dev.opwright.isa.verify;

import org.jspecify.annotations.NullMarked;
