package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Evaluator;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What code does to a sample. It needs no machine, so that thousands of probes cost little. */
final class Effects extends Evaluator {
  /** Is written before each load with the position of its value among a sample's inputs. */
  static final Register SOURCE = StepModel.scratch(-1, 32);

  /** Is written with the number of each statement that is about to run. */
  static final Register VISIT = StepModel.scratch(-2, 32);

  private static final int MAX_DEPTH = 8;

  /** One cell of one memory. */
  record Cell(Memory memory, long address) {}

  final Sample sample;
  final long[] state;

  /** The cells that the original code touches, as they are at first. All others are zero. */
  final Map<Cell, Long> cells;

  final Map<Cell, Long> stored;
  final List<Vector.PortAccess> ports;
  long target;
  OptionalLong delayedTarget = OptionalLong.empty();
  long cycles;
  boolean skips;

  /** Whether it has touched an input line or a peripheral's register. */
  boolean usesOutside;

  @Nullable String trap;
  IntConsumer visitor = _ -> {};

  private final @Nullable Effects original;
  private final Map<Cell, Place> mapped;
  private final int depth;
  private int source;
  private @Nullable Given given;

  /** Without an original, this is it, and gives each cell a value when it is first touched. */
  Effects(Sample sample, long next, Map<Cell, Place> mapped, @Nullable Effects original) {
    super(sample.inputs(), sample.address(), next);
    this.sample = sample;
    this.state = sample.state().clone();
    this.original = original;
    this.cells = original == null ? new HashMap<>() : original.cells;
    this.stored = new HashMap<>();
    this.ports = new ArrayList<>();
    this.mapped = mapped;
    this.target = next;
    this.depth = 0;
  }

  /** For the code of a register in memory, which works on the same state. */
  private Effects(Effects outer) {
    super(outer.fields, outer.address, outer.next);
    this.sample = outer.sample;
    this.state = outer.state;
    this.original = outer.original;
    this.cells = outer.cells;
    this.stored = outer.stored;
    this.ports = outer.ports;
    this.mapped = outer.mapped;
    this.source = outer.source;
    this.given = outer.given;
    this.depth = outer.depth + 1;
  }

  /** Takes the cells and the ports' values from a vector. */
  void give(Given vector) {
    given = vector;
    cells.putAll(vector.cells());
  }

  private @Nullable Place registerAt(Memory memory, long at) {
    return memory.holdsRegisters() && depth < MAX_DEPTH
        ? mapped.get(new Cell(memory, at & Type.mask(memory.addressBits())))
        : null;
  }

  /** The value that the present load finds. A register's code may load where no instruction has. */
  private long found() {
    return source < fields.length ? fields[source] : 0;
  }

  /** Whether a vector that was made from the original fails here. It shows no unlisted register. */
  boolean differsFrom(Effects other, List<Register> unlisted) {
    Given vector = other.given;
    for (Register register : vector == null ? unlisted : List.<Register>of()) {
      int slot = register.firstSlot();
      System.arraycopy(other.state, slot, state, slot, register.count());
    }
    boolean hasTarget = trap == null && (vector == null || vector.hasTarget());
    boolean hasCycles = trap == null && (vector == null || vector.hasCycles());
    // After a skip no jump is pending: the counter is at its target.
    boolean hasDelayed =
        other.skips ? hasTarget : trap == null && (vector == null || vector.hasDelayed());
    return !Objects.equals(trap, other.trap)
        || (hasTarget && (target != other.target || skips != other.skips))
        || (hasDelayed && !delayedTarget.equals(other.delayedTarget))
        || (hasCycles && cycles != other.cycles)
        || (!Arrays.equals(state, other.state)
            && (vector == null
                || vector.compared().stream().anyMatch(it -> read(it) != other.read(it))))
        || !ports.equals(other.ports)
        || stored.keySet().stream().anyMatch(cell -> !cells.containsKey(cell))
        || cells.keySet().stream().anyMatch(cell -> now(cell) != other.now(cell));
  }

  private long read(Behaviour place) {
    return new Effects(this).run(place, 0);
  }

  private long now(Cell cell) {
    return stored.getOrDefault(cell, cells.getOrDefault(cell, 0L));
  }

  /** Where one cell of a value of several starts among its bits. */
  static int shift(Memory memory, int position, int count) {
    return memory.cellBits() * (memory.bigEndian() ? count - 1 - position : position);
  }

  @Override
  protected long read(Register register, int index) {
    usesOutside |= StepModel.isOutside(register);
    return index >= 0 && index < register.count() ? state[register.firstSlot() + index] : 0;
  }

  @Override
  protected void write(Register register, int index, long value) {
    if (register.firstSlot() == SOURCE.firstSlot()) {
      source = (int) value;
    } else if (register.firstSlot() == VISIT.firstSlot()) {
      visitor.accept((int) value);
    } else {
      usesOutside |= StepModel.isOutside(register);
      state[register.firstSlot() + index] = value;
    }
  }

  @Override
  protected long load(Memory memory, long at, int count) {
    long value = 0;
    if (memory.ports()) {
      List<Vector.PortAccess> known =
          original != null ? original.ports : given != null ? given.ports() : null;
      if (known == null) {
        value = found();
      } else if (ports.size() < known.size()) {
        value = known.get(ports.size()).value();
      }
      ports.add(new Vector.PortAccess(at, value, false));
      return value;
    }
    for (int position = 0; position < count; position++) {
      int shift = shift(memory, position, count);
      long part =
          registerAt(memory, at + position) instanceof Place place
              ? read(place.meaning().reading())
              : now(touch(memory, at + position, found() >>> shift));
      value |= part << shift;
    }
    return value;
  }

  @Override
  protected void store(Memory memory, long at, int count, long value) {
    if (memory.ports()) {
      ports.add(new Vector.PortAccess(at, value, true));
      return;
    }
    for (int position = 0; position < count; position++) {
      long part = value >>> shift(memory, position, count) & Type.mask(memory.cellBits());
      if (!(registerAt(memory, at + position) instanceof Place place)) {
        stored.put(touch(memory, at + position, ~part), part);
      } else if (place.meaning().writing() instanceof Behaviour code) {
        new Effects(this).run(code, part);
      }
    }
  }

  private Cell touch(Memory memory, long at, long first) {
    var cell = new Cell(memory, at & Type.mask(memory.addressBits()));
    if (original == null && given == null) {
      cells.putIfAbsent(cell, first & Type.mask(memory.cellBits()));
    }
    return cell;
  }

  @Override
  protected void jump(long to, boolean delayed) {
    target = delayed ? next : to;
    delayedTarget = delayed ? OptionalLong.of(to) : OptionalLong.empty();
  }

  @Override
  protected void cycles(long count) {
    cycles += count;
  }

  @Override
  protected void trap(String name) {
    trap = name;
  }

  @Override
  protected void control(Stmt.Control control) {
    skips |= control == Stmt.Control.SKIP;
  }
}
