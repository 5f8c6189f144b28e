package dev.opwright.emulator;

import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells whether a processor that does nothing itself may still be interrupted. */
final class Wakeups {
  private final Core core;
  private final Timers timers;
  private final Collection<Controls.Alarm> alarms;

  /** What interrupts and timers read, and how it stood when {@link #arePossible} last answered. */
  private final List<Register> conditionRegisters = new ArrayList<>();

  private final boolean[] lastDriven;
  private final long[] lastState;
  private boolean wokeOnce;

  Wakeups(Core core, Timers timers, Collection<Controls.Alarm> alarms) {
    this.core = core;
    this.timers = timers;
    this.alarms = alarms;
    for (Register register : core.description().state().registers()) {
      if (core.isSensitive(register)) {
        conditionRegisters.add(register);
      }
    }
    lastDriven = new boolean[core.state.length];
    lastState = new long[core.state.length];
  }

  static List<Register> writtenBy(Behaviour code) {
    var written = new ArrayList<Register>();
    for (Stmt stmt : Stmt.all(code.body())) {
      if (stmt instanceof Stmt.Write write) {
        written.add(write.register());
      }
    }
    return written;
  }

  /**
   * Whether some interrupt may be taken as alarms change input lines, or timers and the idle hook
   * run.
   */
  boolean arePossible() {
    // A guest that sleeps between ticks asks with the same state each time.
    boolean same = wokeOnce;
    for (Register register : conditionRegisters) {
      boolean driven = isDriven(register);
      same &= driven == lastDriven[register.firstSlot()];
      lastDriven[register.firstSlot()] = driven;
      for (int slot = register.firstSlot();
          slot < register.firstSlot() + register.count();
          slot++) {
        same &= lastState[slot] == core.state[slot];
        lastState[slot] = core.state[slot];
      }
    }
    wokeOnce = same || mayBecomeDue();
    return wokeOnce;
  }

  private boolean mayBecomeDue() {
    Description.Events events = core.description().events();
    var changing = new HashSet<Register>();
    if (events.hooks().get("idle") instanceof Behaviour hook) {
      changing.addAll(writtenBy(hook));
    }
    timers.pending().forEach(it -> changing.addAll(writtenBy(it)));
    return events.interrupts().stream()
        .anyMatch(it -> !Exprs.is(fixed(it.condition(), changing), 0));
  }

  /** A condition with the present value of every register that cannot change. */
  private Expr fixed(Expr expr, Set<Register> changing) {
    Expr folded =
        expr.withChildren(expr.children().stream().map(it -> fixed(it, changing)).toList());
    return folded instanceof Expr.Read(var register, Expr.Const index)
            && !isDriven(register)
            && !changing.contains(register)
        ? Exprs.constant(register.width(), core.state[register.firstSlot() + (int) index.value()])
        : folded;
  }

  private boolean isDriven(Register register) {
    if (register.kind() == Register.Kind.INPUT) {
      for (Controls.Alarm alarm : alarms) {
        if (alarm.line() == null || alarm.line().firstSlot() == register.firstSlot()) {
          return true;
        }
      }
    }
    return false;
  }
}
