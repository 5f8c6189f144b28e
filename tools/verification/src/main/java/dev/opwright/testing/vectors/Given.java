package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Behaviour;
import java.util.List;
import java.util.Map;

/**
 * What a vector from a file fixes besides the registers, and how much of the outcome it compares.
 *
 * @param compared the code that reads each register or view of its final state
 */
record Given(
    Map<Effects.Cell, Long> cells,
    List<Vector.PortAccess> ports,
    List<Behaviour> compared,
    boolean hasTarget,
    boolean hasDelayed,
    boolean hasCycles) {}
