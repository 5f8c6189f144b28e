package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.CodeCache;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Op;
import dev.opwright.isa.behaviour.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;

/**
 * Grows a region from its entry, hottest instruction first. It stops at code that is much colder,
 * and at the entries of other regions, since translating code twice is the main cost of warming up.
 */
public final class Selection {
  private static final int COLDER = Integer.getInteger("k.colder", 16);

  /** Another region is taken in if it has at most so many instructions. */
  private static final int SMALL_REGION = Integer.getInteger("k.small", 0);

  private final Core core;
  private final CodeCache code;
  private final Op entry;

  /** The units in the order in which they were chosen. */
  private final Map<Op, Unit> chosen = new LinkedHashMap<>();

  /** With {@code eager}, it takes every decoded instruction that it can reach. */
  public Selection(Core core, CodeCache code, Op entry, int maxUnits, boolean eager) {
    this.core = core;
    this.code = code;
    this.entry = entry;
    var frontier = new PriorityQueue<Op>((a, b) -> Long.compare(b.runs, a.runs));
    var seen = new HashSet<>(List.of(entry));
    long least = eager ? 0 : Math.min(entry.runs, entry.arrivals) / COLDER;
    frontier.add(entry);
    while (!frontier.isEmpty() && chosen.size() < maxUnits) {
      Unit unit = plan(frontier.remove());
      if (unit.commits.isEmpty()) {
        continue;
      }
      chosen.put(unit.op, unit);
      for (Plan.Commit commit : unit.commits) {
        for (Op target : targets(commit, least)) {
          boolean free = target.region == null || target.region.size <= SMALL_REGION;
          if (target.runs >= least && free && seen.add(target)) {
            frontier.add(target);
          }
        }
      }
    }
  }

  private Unit plan(Op op) {
    var planner = new Planner(core, code);
    return new Unit(op, planner.plan(op), planner.used);
  }

  /**
   * Where a path goes: its one target, or those that a computed jump has often been seen to take.
   */
  private List<Op> targets(Plan.Commit commit, long least) {
    var targets = new ArrayList<Op>();
    List<Long> addresses =
        commit.target() instanceof Expr.Const known
            ? List.of(known.value())
            : commit.last().targets(least);
    for (long address : addresses) {
      Op op = code.find(address);
      if (op != null && !op.special) {
        targets.add(op);
      }
    }
    return targets;
  }

  public int size() {
    return chosen.size();
  }

  /** The graph of the hottest units. */
  public RegionGraph graph(int maxUnits) {
    var kept = new HashMap<Op, Unit>();
    for (Unit unit : chosen.values()) {
      if (kept.size() < maxUnits) {
        kept.put(unit.op, new Unit(unit.op, unit.plan, unit.used));
      }
    }
    var edges = new IdentityHashMap<Plan.Commit, List<Unit>>();
    for (Unit unit : kept.values()) {
      for (Plan.Commit commit : unit.commits) {
        var inside = new ArrayList<Unit>(1);
        for (Op target : targets(commit, 0)) {
          Unit next = kept.get(target);
          // A computed jump switches on an int, so its cases must agree in the other bits.
          if (next != null
              && (commit.target() instanceof Expr.Const
                  || (target.address ^ unit.op.address) >>> 32 == 0)) {
            inside.add(next);
          }
        }
        edges.put(commit, inside);
        unit.successors.addAll(inside);
      }
      unit.successors.sort((a, b) -> Long.compare(b.op.runs, a.op.runs));
    }
    return new RegionGraph(Objects.requireNonNull(kept.get(entry)), edges);
  }
}
