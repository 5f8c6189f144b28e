/** Internal: the optimiser, one pass to a file. */
@NullMarked
package dev.opwright.il.opt;

import org.jspecify.annotations.NullMarked;
