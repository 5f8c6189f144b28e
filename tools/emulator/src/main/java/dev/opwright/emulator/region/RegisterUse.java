package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.state.Register;
import dev.opwright.passes.dataflow.Dataflow;
import dev.opwright.passes.dataflow.Graph;
import dev.opwright.passes.dataflow.Merge;
import dev.opwright.passes.dataflow.Solution;
import dev.opwright.passes.lattice.SetLattice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Decides which register writes a region needs, and which registers it holds in JVM locals. A write
 * goes if it stores a constant that is already there, or if it is overwritten on every path before
 * a read or a way out of the region.
 */
public final class RegisterUse {
  private static final int MAX_HELD = 40;

  /** A constant in a slot. */
  private record Fact(int slot, long value) {}

  private final Core core;
  private final RegionGraph graph;
  private final Map<Expr, BitSet> reads = new IdentityHashMap<>();
  private final Map<Integer, Register> registers = new HashMap<>();
  private final Map<Plan.Commit, List<Plan.Write>> changes = new IdentityHashMap<>();
  private final Map<Plan.Commit, List<Plan.Write>> needed = new IdentityHashMap<>();
  private final Set<Plan.Commit> mayInterrupt = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The slots of files that are indexed at run time, which must stay in the state array. */
  private final BitSet indexed = new BitSet();

  private final BitSet written = new BitSet();
  private final BitSet[] liveIn;
  private final BitSet held = new BitSet();

  public RegisterUse(Core core, RegionGraph graph) {
    this.core = core;
    this.graph = graph;
    this.liveIn = new BitSet[graph.units.size()];
    Graph<Unit> flow = graph.asGraph();
    dropRepeatedConstants(flow);
    findLiveness();
    chooseHeld();
  }

  /** The writes that a path makes. */
  public List<Plan.Write> writes(Plan.Commit commit) {
    return Objects.requireNonNull(needed.get(commit));
  }

  /** Whether a path changes a register that an interrupt depends on. */
  public boolean mayInterrupt(Plan.Commit commit) {
    return mayInterrupt.contains(commit);
  }

  /** The slots that live in locals while the region runs. */
  public int[] held() {
    return held.stream().toArray();
  }

  public boolean isWritten(int slot) {
    return written.get(slot);
  }

  public boolean isNeededAtEntry(int slot) {
    return liveIn[0].get(slot);
  }

  public int width(int slot) {
    return Objects.requireNonNull(registers.get(slot)).width();
  }

  private void dropRepeatedConstants(Graph<Unit> flow) {
    var facts = new ArrayList<Fact>();
    for (Unit unit : graph.units) {
      for (Plan.Commit commit : unit.commits) {
        for (Plan.Write write : commit.writes()) {
          note(write.register(), write.slot(), written);
          if (write.slot() >= 0
              && write.value() instanceof Expr.Const known
              && known.value() <= 1
              && known.value() >= 0
              && indexOf(write, facts) < 0) {
            facts.add(new Fact(write.slot(), known.value()));
          }
        }
      }
    }
    Solution<Unit, BitSet> known =
        Dataflow.forward(flow, new SetLattice(facts.size()), Merge.INTERSECTION)
            .boundary(new BitSet(), List.of(graph.units.getFirst()))
            .solve((unit, before) -> factsAfter(unit, before, facts));
    for (Unit unit : graph.units) {
      for (Plan.Commit commit : unit.commits) {
        var real = new ArrayList<Plan.Write>();
        for (Plan.Write write : commit.writes()) {
          int fact = indexOf(write, facts);
          if (fact < 0 || indexed.get(write.slot()) || !known.in(unit).get(fact)) {
            real.add(write);
            if (core.isSensitive(write.register()) && !Exprs.is(commit.interrupts(), 0)) {
              mayInterrupt.add(commit);
            }
          }
        }
        changes.put(commit, real);
      }
    }
  }

  private static int indexOf(Plan.Write write, List<Fact> facts) {
    for (int at = 0; at < facts.size(); at++) {
      if (facts.get(at).slot == write.slot() && Exprs.is(write.value(), facts.get(at).value)) {
        return at;
      }
    }
    return -1;
  }

  private static BitSet factsAfter(Unit unit, BitSet before, List<Fact> facts) {
    var after = new BitSet();
    for (int at = 0; at < facts.size(); at++) {
      Fact fact = facts.get(at);
      boolean always = true;
      for (Plan.Commit commit : unit.commits) {
        boolean holds = before.get(at);
        for (Plan.Write write : commit.writes()) {
          holds = write.slot() == fact.slot ? Exprs.is(write.value(), fact.value) : holds;
        }
        always &= holds;
      }
      after.set(at, always);
    }
    return after;
  }

  /** Adds an element to a set, or with slot -1 its whole file. */
  private void note(Register register, int slot, BitSet slots) {
    if (slot >= 0) {
      slots.set(slot);
      registers.put(slot, register);
    } else {
      slots.set(register.firstSlot(), register.firstSlot() + register.slots());
      indexed.set(register.firstSlot(), register.firstSlot() + register.slots());
    }
  }

  private BitSet reads(Expr expr) {
    BitSet slots = reads.get(expr);
    if (slots == null) {
      slots = new BitSet();
      if (expr instanceof Expr.Read(var register, var index)) {
        note(
            register,
            index instanceof Expr.Const at ? register.firstSlot() + (int) at.value() : -1,
            slots);
      }
      for (Expr child : expr.children()) {
        slots.or(reads(child));
      }
      reads.put(expr, slots);
    }
    return slots;
  }

  /** Each path has its own successors, so the sweeps go over plans rather than over whole units. */
  private void findLiveness() {
    Arrays.setAll(liveIn, _ -> new BitSet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Unit unit : graph.units.reversed()) {
        var live = new BitSet();
        addLive(unit.plan, unit, live);
        changed |= unit.isLoopHead && !live.equals(liveIn[unit.index]);
        liveIn[unit.index] = live;
      }
    }
  }

  private void addLive(Plan plan, Unit unit, BitSet live) {
    if (plan instanceof Plan.Commit commit) {
      addLive(commit, unit, live);
    } else if (plan instanceof Plan.Fork fork) {
      live.or(reads(fork.condition()));
      addLive(fork.then(), unit, live);
      addLive(fork.otherwise(), unit, live);
    } else if (plan instanceof Plan.Load load) {
      live.or(reads(load.address()));
      if (!load.space().isFlat() || load.space().window().guardsReads()) {
        live.or(written);
      }
      addLive(load.rest(), unit, live);
    } else {
      live.or(written);
      if (plan instanceof Plan.Check check) {
        live.or(reads(check.store().address()));
        live.or(reads(check.store().value()));
        addLive(check.rest(), unit, live);
      }
    }
  }

  private void addLive(Plan.Commit commit, Unit unit, BitSet live) {
    var after = new BitSet();
    List<Unit> targets = graph.targets(commit);
    boolean mayLeave = targets.isEmpty() || !(commit.target() instanceof Expr.Const);
    for (Unit next : targets) {
      after.or(liveIn[next.index]);
      mayLeave |= next.index <= unit.index;
    }
    if (mayLeave) {
      after.or(written);
    }
    var kept = new ArrayList<Plan.Write>();
    for (Plan.Write write : Objects.requireNonNull(changes.get(commit))) {
      if (write.slot() < 0 || after.get(write.slot())) {
        kept.add(write);
        live.or(reads(write.index()));
        live.or(reads(write.value()));
        if (write.slot() >= 0) {
          after.clear(write.slot());
        }
      }
    }
    needed.put(commit, kept);
    live.or(after);
    live.or(reads(commit.target()));
    live.or(reads(commit.moreCycles()));
    if (mayInterrupt(commit)) {
      live.or(reads(commit.interrupts()));
      live.or(written);
    }
  }

  /** Holding a register costs a load and a store for each entry, which only a loop earns back. */
  private void chooseHeld() {
    long[] weights = new long[core.state.length];
    BitSet inLoops = graph.inLoops();
    for (Unit unit : graph.units) {
      if (inLoops.get(unit.index)) {
        var used = new BitSet();
        addUsed(unit.plan, used);
        used.andNot(indexed);
        for (int slot = used.nextSetBit(0); slot >= 0; slot = used.nextSetBit(slot + 1)) {
          weights[slot] += unit.op.runs + 1;
        }
      }
    }
    registers.keySet().stream()
        .filter(slot -> weights[slot] > 0)
        .sorted((a, b) -> Long.compare(weights[b], weights[a]))
        .limit(MAX_HELD)
        .forEach(held::set);
  }

  private void addUsed(Plan plan, BitSet used) {
    if (plan instanceof Plan.Commit commit) {
      for (Plan.Write write : writes(commit)) {
        note(write.register(), write.slot(), used);
        used.or(reads(write.value()));
      }
    } else if (plan instanceof Plan.Fork fork) {
      used.or(reads(fork.condition()));
      addUsed(fork.then(), used);
      addUsed(fork.otherwise(), used);
    } else if (plan instanceof Plan.Load load) {
      used.or(reads(load.address()));
      addUsed(load.rest(), used);
    } else if (plan instanceof Plan.Check check) {
      used.or(reads(check.store().address()));
      used.or(reads(check.store().value()));
      addUsed(check.rest(), used);
    }
  }
}
