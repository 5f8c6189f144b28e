package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Traits;
import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the accesses that lie at small distances from one unchanged register, such as those to a
 * stack frame or a record. The first of them checks for all. Each check that goes is also one way
 * less out of the region, and those are what makes it slow to compile.
 */
public final class AccessGroups {
  private static final int MAX_SPAN = 256;

  /** The distances from a register that one check covers, both ends included. */
  public static final class Span {
    public long first;
    public long last;

    private Span(long first, long last) {
      this.first = first;
      this.last = last;
    }

    /** Takes in more distances, unless the ends would be further apart than {@code most}. */
    private boolean grow(long from, long to, int most) {
      if (Math.max(last, to) - Math.min(first, from) > most) {
        return false;
      }
      first = Math.min(first, from);
      last = Math.max(last, to);
      return true;
    }
  }

  /**
   * An access at a distance from the register in a slot.
   *
   * @param bounds the cells that it must find in the window; null if an earlier access has
   * @param marks the starts of the stores whose marks it must test; null if there are none
   * @param isAligned whether an earlier access has shown its address to be aligned
   */
  public record Member(
      int slot, int distance, @Nullable Span bounds, @Nullable Span marks, boolean isAligned) {}

  /** What has been checked for a register on the way to some point. */
  private record Checked(Space space, Span bounds, @Nullable Span marks, int alignment) {}

  private final RegionGraph graph;
  private final int[] incoming;
  private final Map<Unit, Map<Integer, Checked>> inherited = new HashMap<>();
  private final Map<Object, Member> members = new IdentityHashMap<>();
  private final Set<Integer> slots = new TreeSet<>();

  private final Traits traits;

  /** Whether the unit in hand goes outside the window, so that no check can stand for it. */
  private boolean strays;

  public AccessGroups(RegionGraph graph, Traits traits) {
    this.traits = traits;
    this.graph = graph;
    this.incoming = new int[graph.units.size()];
    incoming[0] = 1;
    for (Unit unit : graph.units) {
      for (Unit next : unit.successors) {
        incoming[next.index]++;
      }
    }
    for (Unit unit : graph.units) {
      strays = unit.strays;
      walk(unit.plan, new HashMap<>(inherited.getOrDefault(unit, Map.of())), true);
    }
  }

  /** Null for an access that stands alone. */
  public @Nullable Member of(Plan.Load load) {
    return members.get(load);
  }

  public @Nullable Member of(Plan.Store store) {
    return members.get(store);
  }

  /** The slots of the registers that accesses are grouped by. */
  public Set<Integer> slots() {
    return slots;
  }

  /** A store waits for its path's end and relies on its group, so no other starts after it. */
  private void walk(Plan plan, Map<Integer, Checked> known, boolean mayStart) {
    if (plan instanceof Plan.Load load) {
      join(load, load.space(), load.address(), load.local().width(), known, mayStart);
      walk(load.rest(), known, mayStart);
    } else if (plan instanceof Plan.Check(var store, var rest)) {
      join(store, store.space(), store.address(), store.value().width(), known, mayStart);
      walk(rest, known, false);
    } else if (plan instanceof Plan.Fork fork) {
      walk(fork.then(), new HashMap<>(known), mayStart);
      walk(fork.otherwise(), known, mayStart);
    } else if (plan instanceof Plan.Commit commit) {
      for (Plan.Write write : commit.writes()) {
        if (write.slot() < 0) {
          known.clear();
        }
        known.remove(write.slot());
      }
      for (Unit next : graph.targets(commit)) {
        if (incoming[next.index] == 1) {
          inherited.put(next, known);
        }
      }
    }
  }

  private void join(
      Object access,
      Space space,
      Expr address,
      int width,
      Map<Integer, Checked> known,
      boolean mayStart) {
    Expr base = address;
    long distance = 0;
    if (address instanceof Expr.Binary(var op, var left, Expr.Const more, _)
        && op == BinaryOp.ADD) {
      base = left;
      distance = Type.signExtend(more.value(), more.width());
    }
    if (space.isFlat()
        || strays
        || space.window().guardsReads()
        || distance != (short) distance
        || !(base instanceof Expr.Read(var register, Expr.Const index))) {
      return;
    }
    int slot = register.firstSlot() + (int) index.value();
    long last = distance + width / space.memory().cellBits() - 1;
    Checked checked = known.get(slot);
    Span bounds = null;
    if (checked == null
        || checked.space != space
        || !checked.bounds.grow(distance, last, MAX_SPAN)) {
      if (!mayStart) {
        return;
      }
      bounds = new Span(distance, last);
      checked = new Checked(space, bounds, null, checked == null ? 1 : checked.alignment);
    }
    Span marks = null;
    // Starts that are at most a granule apart lie in the granules of the first and the last.
    if (access instanceof Plan.Store
        && (checked.marks == null || !checked.marks.grow(distance, distance, Window.GRANULE))) {
      marks = new Span(distance, distance);
      checked = new Checked(space, checked.bounds, marks, checked.alignment);
    }
    int alignment = traits.alignmentOf(width / space.memory().cellBits());
    boolean alignsBase = distance % alignment == 0;
    known.put(
        slot,
        new Checked(
            space,
            checked.bounds,
            checked.marks,
            alignsBase ? Math.max(alignment, checked.alignment) : checked.alignment));
    slots.add(slot);
    members.put(
        access,
        new Member(
            slot, (int) distance, bounds, marks, alignsBase && checked.alignment >= alignment));
  }
}
