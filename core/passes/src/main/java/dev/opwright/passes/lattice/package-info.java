/** Lattices: the orders in which analyses state what they know. */
@NullMarked
package dev.opwright.passes.lattice;

import org.jspecify.annotations.NullMarked;
