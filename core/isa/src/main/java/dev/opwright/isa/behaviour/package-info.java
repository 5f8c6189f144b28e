/** Internal: the typed bit-vector form of behaviours, and its simplification. */
@NullMarked
package dev.opwright.isa.behaviour;

import org.jspecify.annotations.NullMarked;
