package dev.opwright.emulator.engine;

import dev.opwright.emulator.Tracer;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a behaviour by walking it. It defines what behaviours mean; nothing here is clever. */
final class Evaluator {
  private final Core core;
  private final long[] fields;
  private final long address;
  private final long next;
  private final @Nullable Tracer tracer;
  private long[] locals = {};
  private long target;
  private boolean jumped;

  Evaluator(Core core, long[] fields, long address, long next, @Nullable Tracer tracer) {
    this.core = core;
    this.fields = fields;
    this.address = address;
    this.next = next;
    this.tracer = tracer;
    this.target = next;
    core.updateCounters();
  }

  /** For code that is no instruction: both addresses are the counter. */
  Evaluator(Core core, @Nullable Tracer tracer) {
    this(core, new long[0], core.pc, core.pc, tracer);
  }

  /** Runs with a value in local 0, and gives what is there afterwards. */
  long run(Behaviour code, long carried) {
    locals = new long[Math.max(1, code.locals())];
    locals[0] = carried;
    run(code.body());
    return locals[0];
  }

  /** Where execution goes on. */
  long target() {
    return target;
  }

  boolean jumped() {
    return jumped;
  }

  /** Returns whether the instruction goes on. */
  private boolean run(List<Stmt> block) {
    for (Stmt stmt : block) {
      // A chain of tests, since a switch on types costs a fresh JVM milliseconds to link.
      if (stmt instanceof Stmt.Write write) {
        write(write.register(), (int) value(write.index()), value(write.value()));
      } else if (stmt instanceof Stmt.Set set) {
        locals[set.local().id()] = value(set.value());
      } else if (stmt instanceof Stmt.Cycles cycles) {
        core.cycles += value(cycles.count());
      } else if (stmt instanceof Stmt.Load(var local, var memory, var at)) {
        int cells = local.width() / memory.cellBits();
        if (StepBody.isDummy(local)) {
          core.spaces[memory.index()].touch(value(at), cells);
        } else {
          locals[local.id()] = core.spaces[memory.index()].load(value(at), cells);
        }
      } else if (stmt instanceof Stmt.Store(var memory, var at, var value)) {
        store(memory, value(at), value.width() / memory.cellBits(), value(value));
      } else if (stmt instanceof Stmt.If branch) {
        if (!run(value(branch.condition()) != 0 ? branch.then() : branch.otherwise())) {
          return false;
        }
      } else if (stmt instanceof Stmt.Jump jump) {
        jump(value(jump.target()), jump.delayed());
      } else if (stmt instanceof Stmt.Trap trap) {
        core.trap = trap.name();
        core.attention |= Core.TRAP;
        return false;
      } else if (stmt == Stmt.Control.STOP) {
        return false;
      } else {
        core.attention |= Routine.attentionFor((Stmt.Control) stmt);
      }
    }
    return true;
  }

  private void write(Register register, int index, long value) {
    if (index >= register.count() || register.hardwired().containsKey(index)) {
      return;
    }
    int slot = register.firstSlot() + index;
    if (core.state[slot] != value && core.isSensitive(register)) {
      core.attention |= Core.RECHECK;
    }
    core.state[slot] = value;
    if (tracer != null) {
      tracer.wrote(register, index, value);
    }
  }

  private void store(Memory memory, long at, int cells, long value) {
    core.spaces[memory.index()].store(at, cells, value);
    if (tracer != null) {
      tracer.wrote(memory, at, cells, value);
    }
  }

  private void jump(long to, boolean delayed) {
    jumped = !delayed;
    if (delayed) {
      core.delayedTarget = to;
      core.attention |= Core.DELAY;
      target = next;
    } else {
      core.attention &= ~Core.DELAY;
      target = to;
    }
  }

  long value(Expr expr) {
    if (expr instanceof Expr.Const known) {
      return known.value();
    } else if (expr instanceof Expr.Read(var register, var index)) {
      return core.state[register.firstSlot() + (int) value(index)] & Type.mask(register.width());
    } else if (expr instanceof Expr.Field field) {
      return fields[field.slot()];
    } else if (expr instanceof Expr.Local local) {
      return locals[local.id()];
    } else if (expr instanceof Expr.Binary(var op, var left, var right, _)) {
      return op.apply(value(left), value(right), left.width());
    } else if (expr instanceof Expr.Slice(var of, int low, int width)) {
      return value(of) >>> low & Type.mask(width);
    } else if (expr instanceof Expr.Extend(var of, int width, boolean signed)) {
      return signed ? Type.signExtend(value(of), of.width()) & Type.mask(width) : value(of);
    } else if (expr instanceof Expr.Concat(var high, var low, _)) {
      return value(high) << low.width() | value(low);
    } else if (expr instanceof Expr.Address at) {
      return at.next() ? next : address;
    } else if (expr instanceof Expr.Unary(var op, var of, int width)) {
      return op.apply(value(of), width);
    }
    var select = (Expr.Select) expr;
    return value(value(select.condition()) != 0 ? select.then() : select.otherwise());
  }
}
