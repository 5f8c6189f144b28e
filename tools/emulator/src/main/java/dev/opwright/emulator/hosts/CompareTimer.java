package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.memory.Loader;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;

/** A 64-bit count of cycles and a 64-bit alarm; a line is high while the count has reached it. */
final class CompareTimer {
  private final Machine machine;
  private final Place line;
  private long alarm = -1;
  private long clockOffset;

  /** The cycle of the earliest check that is scheduled. */
  private long checkAt = Long.MAX_VALUE;

  CompareTimer(Machine machine, Place line) {
    this.machine = machine;
    this.line = line;
  }

  /** Maps the clock or the alarm, which can be read and written in parts. */
  void attach(Space space, long base, boolean isAlarm) {
    int cellBits = space.memory().cellBits();
    int size = 64 / cellBits;
    Loader.requireFit(base, size, space);
    space.attach(
        base,
        base + size - 1,
        new Device() {
          private int shift(long address, int cells) {
            int position = (int) (address - base);
            return cellBits * (space.memory().bigEndian() ? size - position - cells : position);
          }

          @Override
          public long read(long address, int cells) {
            return (isAlarm ? alarm : clock()) >>> shift(address, cells);
          }

          @Override
          public void write(long address, int cells, long value) {
            int shift = shift(address, cells);
            long whole =
                (isAlarm ? alarm : clock()) & ~(Type.mask(cells * cellBits) << shift)
                    | value << shift;
            if (isAlarm) {
              alarm = whole;
            } else {
              clockOffset = whole - machine.cycles();
            }
            update();
          }
        });
  }

  private long clock() {
    return machine.cycles() + clockOffset;
  }

  private void update() {
    boolean due = Long.compareUnsigned(clock(), alarm) >= 0;
    machine.set(line, due ? 1 : 0);
    long cycle = alarm - clockOffset;
    if (!due && cycle > machine.cycles() && cycle < checkAt) {
      checkAt = cycle;
      machine.schedule(
          cycle,
          () -> {
            if (checkAt == cycle) {
              checkAt = Long.MAX_VALUE;
              update();
            }
          });
    }
  }
}
