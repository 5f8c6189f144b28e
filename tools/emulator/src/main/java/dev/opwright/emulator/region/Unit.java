package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Op;
import java.util.ArrayList;
import java.util.List;

/** One node of a region: an instruction, with any that are fused to it. */
public final class Unit {
  public final Op op;
  public final Plan plan;
  final List<Plan.Commit> commits;
  final List<Op> used;

  /** The units of the region that its paths lead to, the hottest first. */
  final List<Unit> successors = new ArrayList<>(2);

  /** Its position in the region's order. */
  public int index = -1;

  /** Whether an edge comes back to it from itself or a later unit. */
  public boolean isLoopHead;

  /** Whether its accesses need a way to memory outside the window. */
  public final boolean strays;

  Unit(Op op, Plan plan, List<Op> used) {
    this.op = op;
    this.plan = plan;
    this.commits = plan.commits();
    this.used = used;
    this.strays = used.stream().anyMatch(it -> it.strays);
  }
}
