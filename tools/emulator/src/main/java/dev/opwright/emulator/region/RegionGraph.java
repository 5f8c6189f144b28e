package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Op;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The units of a region in reverse postorder, with the edges that stay inside it. */
public final class RegionGraph {
  public final List<Unit> units;

  /** The instructions at which it may be entered. */
  public final List<Op> entries;

  private final Map<Plan.Commit, List<Unit>> edges;

  RegionGraph(Unit entry, List<Op> entries, Map<Plan.Commit, List<Unit>> edges) {
    this.entries = entries;
    this.edges = edges;
    var postorder = new ArrayList<Unit>();
    visit(entry, postorder);
    this.units = List.copyOf(postorder.reversed());
    for (int index = 0; index < units.size(); index++) {
      units.get(index).index = index;
    }
    for (Unit unit : units) {
      for (Unit next : unit.successors) {
        next.isLoopHead |= next.index <= unit.index;
      }
    }
  }

  /** The hottest successor is visited last, which puts it next in the order. */
  private static void visit(Unit unit, List<Unit> postorder) {
    unit.index = 0;
    for (Unit next : unit.successors.reversed()) {
      if (next.index < 0) {
        visit(next, postorder);
      }
    }
    postorder.add(unit);
  }

  /** The units of this region that a path may go to. */
  public List<Unit> targets(Plan.Commit commit) {
    return Objects.requireNonNull(edges.get(commit));
  }

  Graph<Unit> asGraph() {
    return Graph.of(units, unit -> unit.successors);
  }

  /** The instructions whose change makes the region wrong. */
  public List<Op> used() {
    var all = new ArrayList<Op>();
    for (Unit unit : units) {
      all.addAll(unit.used);
    }
    return all;
  }

  public boolean isOneStep() {
    boolean one = units.size() == 1;
    for (Plan.Commit commit : units.getFirst().commits) {
      one &= commit.cost().fuel() - commit.cost().lessSteps() == 1;
    }
    return one;
  }

  /** The most fuel that is used between two tests of it, which stand on the backward edges. */
  public int margin() {
    int[] longest = new int[units.size()];
    int margin = 0;
    for (Unit unit : units.reversed()) {
      for (Plan.Commit commit : unit.commits) {
        int after = 0;
        for (Unit next : targets(commit)) {
          after = Math.max(after, next.index > unit.index ? longest[next.index] : 0);
        }
        int own = commit.cost().fuel() + (int) Bounds.largest(commit.moreCycles());
        longest[unit.index] = Math.max(longest[unit.index], own + after);
      }
      margin = Math.max(margin, longest[unit.index]);
    }
    return margin;
  }

  /** The units that lie on a cycle. */
  BitSet inLoops() {
    var found = new BitSet();
    for (Unit head : units) {
      if (head.isLoopHead) {
        // In this order, one sweep each way finds the paths that use no other backward edge.
        var reached = new BitSet();
        reached.set(head.index);
        for (int at = head.index; at >= 0; at = reached.nextSetBit(at + 1)) {
          for (Unit next : units.get(at).successors) {
            reached.set(next.index);
          }
        }
        var leadsBack = new BitSet();
        for (int at = reached.length() - 1; at >= head.index; at = reached.previousSetBit(at - 1)) {
          for (Unit next : units.get(at).successors) {
            if (next == head || leadsBack.get(next.index)) {
              leadsBack.set(at);
            }
          }
        }
        found.or(leadsBack);
      }
    }
    return found;
  }
}
