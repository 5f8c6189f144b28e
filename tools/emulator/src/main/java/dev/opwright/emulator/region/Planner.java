package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.CodeCache;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Cost;
import dev.opwright.emulator.engine.MappedRegisters;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.engine.Routine;
import dev.opwright.emulator.engine.Traits;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Specialises an instruction on its fields and its address, by running its behaviour on
 * expressions. A prefix, a delayed jump or a hold on interrupts takes the next instruction into the
 * same plan.
 */
final class Planner {
  private static final int MAX_FORKS = 24;
  private static final int MAX_FUSED = 4;
  private static final int MAX_CYCLES = 1 << 12;

  /** Bounds the work for one plan, and with it the depth of its tree and its expressions. */
  private static final int MAX_STATEMENTS = 1500;

  /** A branch with at most so many statements, all harmless, becomes conditional values. */
  private static final int SMALL_BRANCH = 2;

  /** The locals of each mapped register's code start at a multiple of this, clear of all others. */
  private static final int FIRST_REGISTER_LOCAL = 1 << 18;

  /** The statements that are still to run: those of a block from a position on, then the outer. */
  private record Rest(List<Stmt> block, int from, @Nullable Rest outer) {}

  private final Core core;
  private final CodeCache code;
  private final int counterWidth;

  /** The instructions that the plan rests on. */
  final List<Op> used = new ArrayList<>(1);

  private int statements;
  private int forks;
  private int loads;
  private int inlined;

  Planner(Core core, CodeCache code) {
    this.core = core;
    this.code = code;
    this.counterWidth = core.description().state().counter().width();
  }

  Plan plan(Op op) {
    return begin(op, new Effects(core, op));
  }

  private Plan begin(@Nullable Op op, Effects effects) {
    if (op == null || ++effects.instructions > MAX_FUSED) {
      return Plan.DECLINE;
    }
    used.add(op);
    Behaviour behaviour = op.routine.behaviour();
    effects.op = op;

    effects.target = Exprs.constant(counterWidth, op.next);
    effects.asked = 0;
    return run(new Rest(behaviour.body(), 0, null), effects);
  }

  private Plan run(@Nullable Rest start, Effects effects) {
    for (Rest rest = start; rest != null; rest = rest.outer) {
      for (int at = rest.from; at < rest.block.size(); at++) {
        Stmt stmt = rest.block.get(at);
        if (statements++ > MAX_STATEMENTS) {
          return Plan.DECLINE;
        } else if (at + 1 < rest.block.size()
            && isLeftToAccess(stmt, rest.block.get(at + 1), effects)) {
          continue;
        } else if (isHarmless(stmt)) {
          effects.apply(stmt);
        } else if (stmt instanceof Stmt.Jump jump) {
          jump(effects.value(jump.target()), jump.delayed(), effects);
        } else if (stmt == Stmt.Control.SKIP
            || stmt == Stmt.Control.PREFIX
            || stmt == Stmt.Control.HOLD_INTERRUPTS) {
          effects.asked |= Routine.attentionFor((Stmt.Control) stmt);
        } else {
          return divert(stmt, new Rest(rest.block, at + 1, rest.outer), effects);
        }
      }
    }
    return end(effects);
  }

  /** Whether it tests the alignment of an access whose own check in the window will do that too. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isLeftToAccess(Stmt stmt, Stmt access, Effects effects) {
    if (!(stmt instanceof Stmt.If test)
        || test.then().size() != 1
        || test.then().getFirst() != Traits.UNALIGNED) {
      return false;
    }
    Space space =
        core.spaces[
            (access instanceof Stmt.Load load ? load.memory() : ((Stmt.Store) access).memory())
                .index()];
    int cells =
        (access instanceof Stmt.Load load ? load.local() : ((Stmt.Store) access).value()).width()
            / space.memory().cellBits();
    return piece(space, cells) == cells
        && !(effects.value(access.inputs().getFirst()) instanceof Expr.Const);
  }

  private static boolean isHarmless(Stmt stmt) {
    return stmt instanceof Stmt.Write || stmt instanceof Stmt.Set || stmt instanceof Stmt.Cycles;
  }

  private void jump(Expr target, boolean delayed, Effects effects) {
    effects.target = delayed ? Exprs.constant(counterWidth, effects.op.next) : target;
    effects.delayedTarget = delayed ? target : null;
  }

  private Plan divert(Stmt stmt, Rest rest, Effects effects) {
    if (stmt instanceof Stmt.If branch) {
      return branch(branch, rest, effects);
    } else if (registerCode(stmt, effects) instanceof List<Stmt> own) {
      return run(new Rest(own, 0, rest), effects);
    } else if (stmt instanceof Stmt.Load(var local, var memory, var address)) {
      Space space = core.spaces[memory.index()];
      Expr place = address(space, effects.value(address));
      if (space == core.code()
          && effects.stores.isEmpty()
          && Formulas.usesAddress(address)
          && literal(place, local.width()) instanceof Expr known) {
        effects.state.bind(local, known);
        return run(rest, effects);
      }
      return load(local, space, place, rest, effects);
    } else if (stmt instanceof Stmt.Store(var memory, var address, var value)) {
      Space space = core.spaces[memory.index()];
      return store(
          space, address(space, effects.value(address)), effects.value(value), rest, effects);
    }
    return stmt == Stmt.Control.STOP ? end(effects) : Plan.DECLINE;
  }

  /** What an access comes to if a register is known to be at its address; otherwise null. */
  private @Nullable List<Stmt> registerCode(Stmt access, Effects effects) {
    Memory memory =
        access instanceof Stmt.Load load
            ? load.memory()
            : access instanceof Stmt.Store store ? store.memory() : null;
    if (memory == null
        || !(core.registersIn(core.spaces[memory.index()]) instanceof MappedRegisters registers)
        || !(effects.value(access.inputs().getFirst()) instanceof Expr.Const at)
        || !core.spaces[memory.index()].isOnlyFor(registers, at.value())) {
      return null;
    }
    return RegisterAccesses.inline(
        access, at.value(), registers, core, FIRST_REGISTER_LOCAL * ++inlined);
  }

  /**
   * The value of a literal among the code, whose cells are then watched as instructions are; or
   * null.
   */
  private @Nullable Expr literal(Expr address, int width) {
    Space space = core.code();
    int cells = width / space.memory().cellBits();
    if (!(address instanceof Expr.Const(_, long first))
        || !space.isUnseen(first, first + cells - 1)
        || !space.allows(first, cells, false)) {
      return null;
    }
    for (long at = first; at - first < cells; ) {
      Op op = code.translatable(at);
      if (op == null || op.next - at <= 0) {
        return null;
      }
      used.add(op);
      at = op.next;
    }
    return Exprs.constant(width, space.read(first, cells));
  }

  private static Expr address(Space space, Expr address) {
    return Exprs.resize(address, space.memory().addressBits(), false);
  }

  private Plan branch(Stmt.If branch, Rest rest, Effects effects) {
    Expr condition = effects.value(branch.condition());
    if (condition instanceof Expr.Const known) {
      return run(
          new Rest(known.value() != 0 ? branch.then() : branch.otherwise(), 0, rest), effects);
    }
    List<Stmt> inner = Stmt.all(List.of(branch));
    boolean mergeable = inner.size() <= SMALL_BRANCH + 1 || forks >= SMALL_BRANCH;
    for (Stmt stmt : inner) {
      mergeable &= isHarmless(stmt) || stmt instanceof Stmt.If;
    }
    if (mergeable) {
      statements += inner.size();
      if (statements > MAX_STATEMENTS) {
        return Plan.DECLINE;
      }
      effects.apply(branch);
      return run(rest, effects);
    } else if (++forks > MAX_FORKS) {
      return Plan.DECLINE;
    }
    Plan then = run(new Rest(branch.then(), 0, rest), new Effects(effects));
    return new Plan.Fork(condition, then, run(new Rest(branch.otherwise(), 0, rest), effects));
  }

  /** How many cells one access takes: all, or one where they cannot be moved or marked together. */
  private static int piece(Space space, int cells) {
    return space.codec().isWhole(cells) && !space.isFlat() ? cells : 1;
  }

  private static boolean isOutOfReach(Space space, Expr address) {
    return space.memory().ports()
        || (address instanceof Expr.Const at && !space.isStorage(at.value()));
  }

  private static Expr plus(Expr address, long cells) {
    return Exprs.binary(BinaryOp.ADD, address, Exprs.constant(address.width(), cells));
  }

  private Plan load(Expr.Local local, Space space, Expr address, Rest rest, Effects effects) {
    int cellBits = space.memory().cellBits();
    int cells = local.width() / cellBits;
    boolean dummy = local.id() == Stmt.Load.DUMMY;
    long first = address instanceof Expr.Const at ? at.value() : 0;
    if (dummy && cells == 1 && space.isUnseen(first, Bounds.largest(address))) {
      return run(rest, effects);
    } else if (isOutOfReach(space, address)) {
      return Plan.DECLINE;
    }
    int piece = piece(space, cells);
    var reads = new ArrayList<Plan.Load>();
    Expr apart = Exprs.TRUE;
    Expr whole = null;
    for (int at = 0; at < cells; at += piece) {
      Expr place = plus(address, at);
      Expr part = null;
      // Stores wait for the end, so a load takes its value from one, or must be clear of it.
      for (Plan.Store store : effects.stores.reversed()) {
        if (part == null && store.space() == space) {
          if (store.value().width() == piece * cellBits && isSame(store.address(), place)) {
            part = store.value();
          } else {
            apart = Exprs.and(apart, isClear(place, store.address(), piece));
            apart =
                Exprs.and(apart, isClear(store.address(), place, store.value().width() / cellBits));
          }
        }
      }
      if (part == null) {
        var loaded = new Expr.Local(loads++, piece * cellBits);
        reads.add(new Plan.Load(loaded, space, place, Plan.DECLINE));
        part = loaded;
      }
      whole =
          whole == null
              ? part
              : space.memory().bigEndian() ? Exprs.concat(whole, part) : Exprs.concat(part, whole);
    }
    effects.state.bind(local, Objects.requireNonNull(whole));
    Plan plan = Exprs.is(apart, 0) ? Plan.DECLINE : run(rest, effects);
    for (Plan.Load read : reads.reversed()) {
      plan = new Plan.Load(read.local(), space, read.address(), plan);
    }
    return apart instanceof Expr.Const ? plan : new Plan.Fork(apart, plan, Plan.DECLINE);
  }

  private static boolean isSame(Expr a, Expr b) {
    int limit = 32;
    return a == b || (Formulas.size(a, limit) <= limit && a.equals(b));
  }

  /** Whether {@code other} is outside the cells from {@code start} on. */
  private static Expr isClear(Expr start, Expr other, int cells) {
    Expr distance = Exprs.binary(BinaryOp.SUB, other, start);
    return Exprs.binary(BinaryOp.AT_MOST_UNSIGNED, Exprs.constant(start.width(), cells), distance);
  }

  private Plan store(Space space, Expr address, Expr value, Rest rest, Effects effects) {
    if (isOutOfReach(space, address)) {
      return Plan.DECLINE;
    }
    int cellBits = space.memory().cellBits();
    int cells = value.width() / cellBits;
    int piece = piece(space, cells);
    var stores = new ArrayList<Plan.Store>();
    for (int at = 0; at < cells; at += piece) {
      int low = piece == cells ? 0 : space.codec().shiftOf(at, cells);
      stores.add(
          new Plan.Store(space, plus(address, at), Exprs.slice(value, low, piece * cellBits)));
    }
    // Storage keeps only the later of two stores to the same cells.
    Plan.Store last = effects.stores.isEmpty() ? null : effects.stores.getLast();
    if (last != null
        && last.space() == space
        && last.value().width() == value.width()
        && isSame(last.address(), address)) {
      effects.stores.removeLast();
    }
    effects.stores.addAll(stores);
    Plan plan = run(rest, effects);
    for (Plan.Store store : stores.reversed()) {
      plan = isMade(store, plan) ? new Plan.Check(store, plan) : plan;
    }
    return plan;
  }

  /** False if a later store replaces it on every path; that one's check then serves for both. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isMade(Plan.Store store, Plan plan) {
    for (Plan.Commit commit : plan.commits()) {
      for (Plan.Store made : commit.stores()) {
        if (made == store) {
          return true;
        }
      }
    }
    return false;
  }

  /** Does what the runner does after an instruction; the rare combinations are left to it. */
  private Plan end(Effects effects) {
    Expr delayed = effects.delayedTarget;
    Expr due = effects.dueTarget;
    int controls =
        Integer.bitCount(effects.asked) + (delayed == null ? 0 : 1) + (due == null ? 0 : 1);
    effects.steps += (effects.asked & Core.PREFIX) == 0 ? 1 : 0;
    if (controls == 0) {
      return commit(effects, effects.target);
    }
    if (controls > 1 || !(effects.target instanceof Expr.Const(_, long target))) {
      return Plan.DECLINE;
    }
    if (due != null) {
      return commit(effects, target == effects.op.next ? due : effects.target);
    }
    if (writesMode(effects)) {
      return Plan.DECLINE;
    }
    Op following = code.translatable(target);
    if (effects.asked != Core.SKIP) {
      effects.dueTarget = delayed;
      effects.delayedTarget = null;
      return begin(following, effects);
    } else if (following == null) {
      return Plan.DECLINE;
    }
    used.add(following);
    effects.apply(new Stmt.Cycles(Exprs.constant(64, code.skipCycles(following))));
    return commit(effects, Exprs.constant(counterWidth, following.next));
  }

  private Plan commit(Effects effects, Expr target) {
    List<Plan.Write> writes = effects.writes();
    Expr more = effects.state.cycles();
    long cycles = 0;
    if (more instanceof Expr.Const known) {
      cycles = known.value();
      more = Exprs.constant(64, 0);
    } else if (more instanceof Expr.Binary(var op, var varying, Expr.Const known, _)
        && op == BinaryOp.ADD) {
      cycles = known.value();
      more = varying;
    }
    if (writes == null || Long.compareUnsigned(cycles, MAX_CYCLES) > 0) {
      return Plan.DECLINE;
    }
    Expr interrupts = Exprs.FALSE;
    for (Plan.Write write : writes) {
      if (interrupts == Exprs.FALSE && core.isSensitive(write.register())) {
        if (core.protection != null) {
          interrupts = effects.value(core.protection.condition());
        }
        for (Description.Interrupt interrupt : core.description().events().interrupts()) {
          Expr due =
              Formulas.usesAddress(interrupt.condition())
                  ? Exprs.TRUE
                  : effects.value(interrupt.condition());
          interrupts = Exprs.binary(BinaryOp.OR, due, interrupts);
        }
        interrupts = Exprs.binary(BinaryOp.OR, leavesSetting(effects), interrupts);
      }
      if (core.isTimed(write.register())) {
        return Plan.DECLINE;
      }
    }

    Expr few = Exprs.TRUE;
    if (Long.compareUnsigned(Bounds.largest(more), MAX_CYCLES) > 0) {
      few = Exprs.binary(BinaryOp.LESS_UNSIGNED, more, Exprs.constant(64, MAX_CYCLES));
      more = Exprs.binary(BinaryOp.AND, more, Exprs.constant(64, MAX_CYCLES - 1));
    }
    Cost cost = Cost.of(effects.steps, (int) cycles);
    Plan plan = new Plan.Commit(writes, effects.stores, interrupts, cost, more, target, effects.op);
    return few == Exprs.TRUE ? plan : new Plan.Fork(few, plan, Plan.DECLINE);
  }

  /** Whether the modes are no longer those that the code was decoded under. */
  private Expr leavesSetting(Effects effects) {
    Expr leaves = Exprs.FALSE;
    List<Modes.Mode> modes = core.description().modes().all();
    for (int at = 0; at < modes.size(); at++) {
      Expr on = effects.value(modes.get(at).condition());
      leaves =
          Exprs.binary(BinaryOp.OR, (code.setting() >> at & 1) != 0 ? on : Exprs.not(on), leaves);
    }
    return leaves;
  }

  private boolean writesMode(Effects effects) {
    return core.description().modes().all().stream()
        .anyMatch(
            mode ->
                Formulas.contains(
                    mode.condition(),
                    part ->
                        part instanceof Expr.Read read
                            && effects.state.writes().stream()
                                .anyMatch(it -> it.register().equals(read.register()))));
  }
}
