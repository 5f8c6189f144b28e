package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.CodeCache;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Cost;
import dev.opwright.emulator.engine.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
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
  /** Code is left out that has run so many times less than the entry. */
  private static final int COLDER = 128;

  /** The most instructions that a new region shares with older ones. */
  private static final int MAX_COPIES = 60;

  /** A region of at most this size is copied: going in and out would cost more than its work. */
  private static final int SMALL_REGION = 16;

  /** A busy region takes in none that has been entered so many times less. */
  private static final int LESS_BUSY = 8;

  private final Core core;
  private final CodeCache code;
  private final Reach reach;
  private final int maxUnits;
  private final List<Op> entries = new ArrayList<>();

  /** The units in the order in which they were chosen. */
  private final Map<Op, Unit> chosen = new LinkedHashMap<>();

  /** How far a region grows. */
  public enum Reach {
    /** Over code that is not much colder than the entry. */
    HOT_CODE,
    /** Also into regions that are entered about as often as the one that it replaces. */
    BUSY_REGIONS,
    /** Over every decoded instruction, for tests. */
    ALL_CODE
  }

  /** An instruction that may be added, and an estimate of its runs for each run of the entry. */
  private record Candidate(Op op, double weight) {}

  public Selection(Core core, CodeCache code, Op entry, int maxUnits, Reach reach) {
    this.core = core;
    this.code = code;
    this.reach = reach;
    this.maxUnits = maxUnits;
    grow(entry);
  }

  /**
   * Gives the region another entry, with the code that is hot from there. Small functions that
   * share a method share the JVM's cost of loading, warming and compiling it.
   */
  public void addEntry(Op other) {
    // The choice among entries is a switch on an int.
    if (other.region == null
        && !other.special
        && !entries.contains(other)
        && (other.address ^ entries.getFirst().address) >>> 32 == 0) {
      grow(other);
    }
  }

  public boolean contains(Op op) {
    return chosen.containsKey(op);
  }

  private void grow(Op entry) {
    entries.add(entry);
    var frontier = new PriorityQueue<Candidate>((a, b) -> Double.compare(b.weight, a.weight));
    var seen = new HashSet<>(List.of(entry));
    long least = reach == Reach.ALL_CODE ? 0 : Math.min(entry.runs, entry.arrivals) / COLDER;
    long busy =
        reach == Reach.BUSY_REGIONS && entry.region != null
            ? entry.region.entries / LESS_BUSY
            : Long.MAX_VALUE;
    int copies = 0;
    frontier.add(new Candidate(entry, 1));
    while (!frontier.isEmpty() && chosen.size() < maxUnits) {
      Candidate next = frontier.remove();
      if (contains(next.op)) {
        continue;
      }
      Unit unit = plan(next.op);
      if (unit.commits.isEmpty()) {
        continue;
      }
      chosen.put(unit.op, unit);
      for (Plan.Commit commit : unit.commits) {
        for (Op target : targets(commit, reach == Reach.HOT_CODE ? least : 0)) {
          long use = target.busiestUser();
          boolean wanted =
              switch (reach) {
                case ALL_CODE -> target.region == null;
                case BUSY_REGIONS -> use >= busy;
                case HOT_CODE ->
                    (target.region == null || target.region.size <= SMALL_REGION)
                        && target.runs >= least
                        && (use < 0 || copies < MAX_COPIES);
              };
          if (wanted && seen.add(target)) {
            copies += use < 0 ? 0 : 1;
            double share =
                target.region != null ? 1 : Math.min(1, (target.runs + 1.0) / (unit.op.runs + 1.0));
            // Among equals, what is nearer to the entry comes first.
            frontier.add(new Candidate(target, next.weight * share * 0.995));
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
    List<Op> starts = entries.stream().filter(kept::containsKey).toList();
    Unit first = Objects.requireNonNull(kept.get(starts.getFirst()));
    if (starts.size() > 1) {
      var choice =
          new Plan.Commit(
              List.of(),
              List.of(),
              Exprs.FALSE,
              Cost.NONE,
              Exprs.constant(64, 0),
              Plan.ENTERED,
              first.op);
      first = new Unit(first.op, choice, List.of());
      for (Op start : starts.reversed()) {
        first.successors.add(Objects.requireNonNull(kept.get(start)));
      }
      edges.put(choice, first.successors);
    }
    return new RegionGraph(first, starts, edges);
  }
}
