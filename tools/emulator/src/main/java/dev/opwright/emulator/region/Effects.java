package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an instruction has done so far on one path, as expressions over the state at its start. */
final class Effects {
  /** Puts in an instruction's fields and addresses, and notices the reads of cycle counters. */
  private static final class Specialiser extends SymbolicExecutor {
    final Core core;
    Op op;
    boolean readsCounter;

    Specialiser(Core core, Op op) {
      // Regions compute a shared part once, so the size of an expression as a tree is no matter.
      super(Integer.MAX_VALUE);
      this.core = core;
      this.op = op;
    }

    @Override
    protected Expr input(Expr leaf) {
      if (leaf instanceof Expr.Field field) {
        return new Expr.Const(field.width(), op.fields[field.slot()]);
      } else if (leaf instanceof Expr.Address at) {
        return Exprs.constant(at.width(), at.next() ? op.next : op.address);
      } else if (leaf instanceof Expr.Read(var register, var index)
          && !(index instanceof Expr.Const at && at.value() >= register.count())) {
        if (!core.isCounter(register)) {
          return leaf;
        }
        readsCounter = true;
        return Exprs.binary(BinaryOp.ADD, leaf, Exprs.resize(Plan.UNCOUNTED, leaf.width(), false));
      }
      return Exprs.constant(leaf.width(), 0);
    }
  }

  final List<Plan.Store> stores = new ArrayList<>();
  private final Specialiser executor;
  SymbolicState state;
  Op op;
  Expr target = Exprs.FALSE;

  /** The bits of {@link Core#attention} that the present instruction has asked for. */
  int asked;

  @Nullable Expr delayedTarget;

  /** The target of the previous instruction's delayed jump. */
  @Nullable Expr dueTarget;

  int instructions;
  int steps;

  Effects(Core core, Op op) {
    this.executor = new Specialiser(core, op);
    this.state = executor.start();
    this.op = op;
  }

  Effects(Effects other) {
    executor = other.executor;
    state = other.state.copy();
    op = other.op;
    target = other.target;
    stores.addAll(other.stores);
    asked = other.asked;
    delayedTarget = other.delayedTarget;
    dueTarget = other.dueTarget;
    instructions = other.instructions;
    steps = other.steps;
  }

  /** An expression of the behaviour, with all that is known put in and folded. */
  Expr value(Expr expr) {
    executor.op = op;
    return state.value(expr);
  }

  /** Does a statement that only assigns or counts cycles, or a branch of such. */
  void apply(Stmt stmt) {
    executor.op = op;
    if (stmt instanceof Stmt.If) {
      state = Objects.requireNonNull(executor.run(List.of(stmt), state).normal());
    } else {
      state.apply(stmt);
    }
  }

  /** Null for the uses of a cycle counter that only the interpreter gets right. */
  @Nullable List<Plan.Write> writes() {
    var writes = new ArrayList<Plan.Write>();
    for (Stmt.Write write : state.writes()) {
      Register register = write.register();
      if (executor.core.isCounter(register)) {
        return null;
      }
      Expr happens = SymbolicState.writable(register, write.index());
      Expr old = Exprs.read(register, write.index());
      writes.add(
          new Plan.Write(register, write.index(), Exprs.select(happens, write.value(), old)));
    }
    boolean plain = instructions == 1 && state.cycles() instanceof Expr.Const;
    return executor.readsCounter && !plain ? null : writes;
  }
}
