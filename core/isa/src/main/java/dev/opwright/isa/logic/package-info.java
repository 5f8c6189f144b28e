/** Internal: expressions as circuits, for decision diagrams and the SAT solver. */
@NullMarked
package dev.opwright.isa.logic;

import org.jspecify.annotations.NullMarked;
