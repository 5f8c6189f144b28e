package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an instruction has done so far on one path, as expressions over the state at its start. */
final class Effects {
  final List<Plan.Write> writes = new ArrayList<>();
  final List<Plan.Store> stores = new ArrayList<>();
  Op op;

  /**
   * The registers that count cycles, and whether one is used; only the interpreter updates them.
   */
  final List<Register> counters;

  boolean usesCounter;

  @Nullable Expr[] locals = {};
  Expr target;

  /** The bits of {@link Core#attention} that the present instruction has asked for. */
  int asked;

  @Nullable Expr delayedTarget;

  /** The target of the previous instruction's delayed jump. */
  @Nullable Expr dueTarget;

  int instructions;
  int steps;
  long cycles;
  Expr moreCycles = Exprs.constant(64, 0);

  Effects(Op op, Expr target, List<Register> counters) {
    this.counters = counters;
    this.op = op;
    this.target = target;
  }

  Effects copy() {
    var copy = new Effects(op, target, counters);
    copy.usesCounter = usesCounter;
    copy.writes.addAll(writes);
    copy.stores.addAll(stores);
    copy.locals = locals.clone();
    copy.asked = asked;
    copy.delayedTarget = delayedTarget;
    copy.dueTarget = dueTarget;
    copy.instructions = instructions;
    copy.steps = steps;
    copy.cycles = cycles;
    copy.moreCycles = moreCycles;
    return copy;
  }

  /** An expression of the behaviour, with all that is known put in and folded. */
  Expr value(Expr expr) {
    if (expr instanceof Expr.Const) {
      return expr;
    } else if (expr instanceof Expr.Field field) {
      return new Expr.Const(field.width(), op.fields[field.slot()]);
    } else if (expr instanceof Expr.Read read) {
      return read(read.register(), value(read.index()));
    } else if (expr instanceof Expr.Binary binary) {
      return Exprs.binary(binary.op(), value(binary.left()), value(binary.right()));
    } else if (expr instanceof Expr.Local local) {
      Expr known = locals[local.id()];
      return known == null ? Exprs.constant(local.width(), 0) : known;
    } else if (expr instanceof Expr.Address at) {
      return Exprs.constant(at.width(), at.next() ? op.next : op.address);
    }
    var children = new ArrayList<Expr>(3);
    for (Expr child : expr.children()) {
      children.add(value(child));
    }
    return expr.withChildren(children);
  }

  private Expr read(Register register, Expr index) {
    usesCounter |= counters.contains(register);
    if (index instanceof Expr.Const at && at.value() >= register.count()) {
      return Exprs.constant(register.width(), 0);
    }
    Expr value = Exprs.read(register, index);
    for (Plan.Write write : writes) {
      if (write.register().firstSlot() == register.firstSlot()) {
        value = Exprs.select(same(write.index(), index), write.value(), value);
      }
    }
    return value;
  }

  private static Expr same(Expr a, Expr b) {
    int width = Math.max(a.width(), b.width());
    return a == b
        ? Exprs.TRUE
        : Exprs.equal(Exprs.resize(a, width, false), Exprs.resize(b, width, false));
  }

  /** Notes a write that happens if a condition holds. */
  void write(Register register, Expr index, Expr value, Expr condition) {
    usesCounter |= counters.contains(register);
    Expr wide = Exprs.resize(index, 32, false);
    Expr happens = condition;
    if (register.count() < register.slots()) {
      happens =
          Exprs.and(
              happens,
              Exprs.binary(BinaryOp.LESS_UNSIGNED, wide, Exprs.constant(32, register.count())));
    }
    for (int wired : register.hardwired().keySet()) {
      happens = Exprs.and(happens, Exprs.not(Exprs.equal(wide, Exprs.constant(32, wired))));
    }
    if (Exprs.is(happens, 0)) {
      return;
    }
    var write =
        new Plan.Write(
            register,
            index,
            Exprs.is(happens, 1) ? value : Exprs.select(happens, value, read(register, index)));
    for (int at = writes.size() - 1; at >= 0 && write.slot() >= 0; at--) {
      if (writes.get(at).slot() == write.slot()) {
        writes.remove(at);
      }
    }
    writes.add(write);
  }

  void addCycles(Expr count) {
    if (count instanceof Expr.Const known && known.value() >>> 32 == 0) {
      cycles += known.value();
    } else {
      moreCycles = Exprs.binary(BinaryOp.ADD, Exprs.resize(count, 64, false), moreCycles);
    }
  }
}
