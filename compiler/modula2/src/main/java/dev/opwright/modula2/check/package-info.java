/** Internal: turns resolved syntax into the checked tree, folding constants. */
@NullMarked
package dev.opwright.modula2.check;

import org.jspecify.annotations.NullMarked;
