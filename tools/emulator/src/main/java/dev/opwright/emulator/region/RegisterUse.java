package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.state.Register;
import dev.opwright.passes.dataflow.Dataflow;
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
import org.jspecify.annotations.Nullable;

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
  private final Map<BitSet, BitSet> distinctReads = new HashMap<>();
  private final @Nullable Register[] registers;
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
    this.registers = new Register[core.state.length];
    this.graph = graph;
    this.liveIn = new BitSet[graph.units.size()];
    dropRepeatedConstants();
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
    return Objects.requireNonNull(registers[slot]).width();
  }

  /** It is for flags and the like, which instructions set whether or not anyone has asked. */
  private void dropRepeatedConstants() {
    var facts = new ArrayList<Fact>();
    for (Unit unit : graph.units) {
      for (Plan.Commit commit : unit.commits) {
        for (Plan.Write write : commit.writes()) {
          note(write.register(), write.slot(), written);
          if (!write.register().isFile()
              && write.slot() >= 0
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
        facts.isEmpty()
            ? null
            : Dataflow.forward(graph.asGraph(), new SetLattice(facts.size()), Merge.INTERSECTION)
                .boundary(new BitSet(), List.of(graph.units.getFirst()))
                .solve((unit, before) -> factsAfter(unit, before, facts));
    for (Unit unit : graph.units) {
      for (Plan.Commit commit : unit.commits) {
        var real = new ArrayList<Plan.Write>();
        for (Plan.Write write : commit.writes()) {
          int fact = indexOf(write, facts);
          if (known == null || fact < 0 || indexed.get(write.slot()) || !known.in(unit).get(fact)) {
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
      registers[slot] = register;
    } else {
      slots.set(register.firstSlot(), register.firstSlot() + register.slots());
      indexed.set(register.firstSlot(), register.firstSlot() + register.slots());
    }
  }

  /** Adds the slots that an expression reads. */
  private void addReads(Expr expr, BitSet slots) {
    if (expr instanceof Expr.Read(var register, var index) && index instanceof Expr.Const at) {
      note(register, register.firstSlot() + (int) at.value(), slots);
    } else if (!(expr instanceof Expr.Const || expr instanceof Expr.Local)) {
      BitSet own = reads.get(expr);
      if (own == null) {
        own = new BitSet();
        if (expr instanceof Expr.Read read) {
          note(read.register(), -1, own);
        }
        for (Expr child : expr.children()) {
          addReads(child, own);
        }
        // Most nodes read what another does, and a set is as long as its highest slot.
        own = Objects.requireNonNullElse(distinctReads.putIfAbsent(own, own), own);
        reads.put(expr, own);
      }
      slots.or(own);
    }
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
      addReads(fork.condition(), live);
      addLive(fork.then(), unit, live);
      addLive(fork.otherwise(), unit, live);
    } else if (plan instanceof Plan.Load load) {
      addReads(load.address(), live);
      if (!load.space().isFlat() || load.space().window().guardsReads()) {
        live.or(written);
      }
      addLive(load.rest(), unit, live);
    } else {
      live.or(written);
      if (plan instanceof Plan.Check check) {
        addReads(check.store().address(), live);
        addReads(check.store().value(), live);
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
        addReads(write.index(), live);
        addReads(write.value(), live);
        if (write.slot() >= 0) {
          after.clear(write.slot());
        }
      }
    }
    needed.put(commit, kept);
    live.or(after);
    addReads(commit.target(), live);
    addReads(commit.moreCycles(), live);
    if (mayInterrupt(commit)) {
      addReads(commit.interrupts(), live);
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
    var wanted = new ArrayList<Integer>();
    for (int slot = 0; slot < weights.length; slot++) {
      if (weights[slot] > 0 && registers[slot] != null) {
        wanted.add(slot);
      }
    }
    wanted.sort((a, b) -> Long.compare(weights[b], weights[a]));
    wanted.subList(0, Math.min(MAX_HELD, wanted.size())).forEach(held::set);
  }

  private void addUsed(Plan plan, BitSet used) {
    if (plan instanceof Plan.Commit commit) {
      for (Plan.Write write : writes(commit)) {
        note(write.register(), write.slot(), used);
        addReads(write.value(), used);
      }
    } else if (plan instanceof Plan.Fork fork) {
      addReads(fork.condition(), used);
      addUsed(fork.then(), used);
      addUsed(fork.otherwise(), used);
    } else if (plan instanceof Plan.Load load) {
      addReads(load.address(), used);
      addUsed(load.rest(), used);
    } else if (plan instanceof Plan.Check check) {
      addReads(check.store().address(), used);
      addReads(check.store().value(), used);
      addUsed(check.rest(), used);
    }
  }
}
