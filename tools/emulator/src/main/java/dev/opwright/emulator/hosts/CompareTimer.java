package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import org.jspecify.annotations.Nullable;

/** A 64-bit count of cycles and a 64-bit alarm; a line is high while the count has reached it. */
final class CompareTimer {
  private final Machine machine;
  private final Controls controls;
  private final Place line;
  private final @Nullable Register lineRegister;

  /** The processor's own cycle counter that the clock is, if it has one. */
  private final @Nullable Place count;

  private long alarm;
  private long clockOffset;
  private Controls.@Nullable Alarm check;

  CompareTimer(Machine machine, Place line, @Nullable Place count, long alarm) {
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.line = line;
    this.lineRegister = line.register() instanceof Expr.Read read ? read.register() : null;
    this.count = count;
    this.alarm = alarm;
  }

  WideRegister clockAt(Memory memory, long base) {
    return new WideRegister(memory, base, 64) {
      @Override
      long get() {
        return machine.cycles() + clockOffset;
      }

      @Override
      void set(long value, long written) {
        clockOffset = value - machine.cycles();
        if (count != null) {
          controls.set(count, value);
        }
        update();
      }
    };
  }

  WideRegister alarmAt(Memory memory, long base) {
    return new WideRegister(memory, base, 64) {
      @Override
      long get() {
        return alarm;
      }

      @Override
      void set(long value, long written) {
        alarm = value;
        update();
      }
    };
  }

  /** Sets the line, and replaces the check that is scheduled. */
  void update() {
    boolean due = Long.compareUnsigned(machine.cycles() + clockOffset, alarm) >= 0;
    controls.set(line, due ? 1 : 0);
    if (check != null) {
      controls.cancel(check);
      check = null;
    }
    long cycle = alarm - clockOffset;
    if (!due && cycle > machine.cycles()) {

      check = controls.schedule(cycle, lineRegister, this::update);
    }
  }
}
