package dev.opwright.isa.behaviour;

import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a behaviour on numbers, and so defines what it means. A subclass is the machine: it holds
 * the state and takes the effects. For a formula, which needs none, see {@link Formulas#evaluate}.
 *
 * <p>It uses chains of tests, since a switch on types costs a fresh JVM milliseconds to link.
 */
public abstract class Evaluator {
  protected final long[] fields;
  protected final long address;
  protected final long next;
  private long[] locals = {};

  protected Evaluator(long[] fields, long address, long next) {
    this.fields = fields;
    this.address = address;
    this.next = next;
  }

  /** An element's value. A hardwired one must give its constant, and one past the end zero. */
  protected abstract long read(Register register, int index);

  /** Is never called for a hardwired element, nor for one past the end. */
  protected abstract void write(Register register, int index, long value);

  protected abstract long load(Memory memory, long at, int cells);

  protected void dummyLoad(Memory memory, long at, int cells) {
    load(memory, at, cells);
  }

  protected abstract void store(Memory memory, long at, int cells, long value);

  protected abstract void jump(long target, boolean delayed);

  protected abstract void cycles(long count);

  protected abstract void trap(String name);

  /** Is never called for {@link Stmt.Control#STOP}. */
  protected abstract void control(Stmt.Control control);

  /** Is called at each {@code if}, before its arm runs. */
  protected void branched(boolean holds) {}

  /** Runs with a value in local 0, and gives what is there afterwards. */
  public final long run(Behaviour code, long carried) {
    locals = new long[Math.max(1, code.locals())];
    locals[0] = carried;
    run(code.body());
    return locals[0];
  }

  /** Returns whether the instruction goes on. */
  private boolean run(List<Stmt> block) {
    for (Stmt stmt : block) {
      if (stmt instanceof Stmt.Write(var register, var at, var value)) {
        int index = (int) value(at);
        if (index < register.count() && !register.hardwired().containsKey(index)) {
          write(register, index, value(value));
        }
      } else if (stmt instanceof Stmt.Set set) {
        locals[set.local().id()] = value(set.value());
      } else if (stmt instanceof Stmt.Cycles cycles) {
        cycles(value(cycles.count()));
      } else if (stmt instanceof Stmt.Load(var local, var memory, var at)) {
        int cells = local.width() / memory.cellBits();
        if (local.id() == Stmt.Load.DUMMY) {
          dummyLoad(memory, value(at), cells);
        } else {
          locals[local.id()] = load(memory, value(at), cells);
        }
      } else if (stmt instanceof Stmt.Store(var memory, var at, var value)) {
        store(memory, value(at), value.width() / memory.cellBits(), value(value));
      } else if (stmt instanceof Stmt.If branch) {
        boolean holds = value(branch.condition()) != 0;
        branched(holds);
        if (!run(holds ? branch.then() : branch.otherwise())) {
          return false;
        }
      } else if (stmt instanceof Stmt.Jump jump) {
        jump(value(jump.target()), jump.delayed());
      } else if (stmt instanceof Stmt.Trap trap) {
        trap(trap.name());
        return false;
      } else if (stmt == Stmt.Control.STOP) {
        return false;
      } else {
        control((Stmt.Control) stmt);
      }
    }
    return true;
  }

  public final long value(Expr expr) {
    return value(expr, fields, address, next, this);
  }

  static long value(Expr expr, long[] fields, long pc, long next, @Nullable Evaluator state) {
    if (expr instanceof Expr.Field field) {
      return fields[field.slot()];
    } else if (expr instanceof Expr.Const known) {
      return known.value();
    } else if (expr instanceof Expr.Binary(var op, var left, var right, _)) {
      long a = value(left, fields, pc, next, state);
      return op.apply(a, value(right, fields, pc, next, state), left.width());
    } else if (expr instanceof Expr.Slice(var of, int low, int width)) {
      return value(of, fields, pc, next, state) >>> low & Type.mask(width);
    } else if (expr instanceof Expr.Extend(var of, int width, boolean signed)) {
      long value = value(of, fields, pc, next, state);
      return signed ? Type.signExtend(value, of.width()) & Type.mask(width) : value;
    } else if (expr instanceof Expr.Address at) {
      return (at.next() ? next : pc) & Type.mask(at.width());
    } else if (expr instanceof Expr.Concat(var high, var low, _)) {
      return value(high, fields, pc, next, state) << low.width()
          | value(low, fields, pc, next, state);
    } else if (expr instanceof Expr.Unary(var op, var of, int width)) {
      return op.apply(value(of, fields, pc, next, state), width);
    } else if (expr instanceof Expr.Select(var condition, var then, var otherwise, _)) {
      boolean holds = value(condition, fields, pc, next, state) != 0;
      return value(holds ? then : otherwise, fields, pc, next, state);
    } else if (expr instanceof Expr.Call(var primitive, var operands, int low, int width)) {
      long[] limbs = new long[operands.size()];
      for (int at = 0; at < limbs.length; at++) {
        limbs[at] = value(operands.get(at), fields, pc, next, state);
      }
      return primitive.apply(limbs, low) & Type.mask(width);
    } else if (state == null) {
      throw new IllegalArgumentException("a formula reads no state");
    } else if (expr instanceof Expr.Read(var register, var index)) {
      return state.read(register, (int) state.value(index)) & Type.mask(register.width());
    }
    return state.locals[((Expr.Local) expr).id()];
  }
}
