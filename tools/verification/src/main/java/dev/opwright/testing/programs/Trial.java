package dev.opwright.testing.programs;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Evaluator;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Runs a candidate for the next instruction on a copy of the state, to see whether it is safe. */
final class Trial extends Evaluator {
  /** One cell of one memory. */
  record Cell(Memory memory, long address) {}

  /** The cells that it is the first to touch, with their values in the image. */
  final Map<Cell, Long> fresh = new LinkedHashMap<>();

  final BitSet read = new BitSet();
  final BitSet written = new BitSet();
  long target;
  boolean delayed;
  boolean skips;
  boolean touchesMemory;
  boolean revisits;
  boolean safe = true;

  private final Core core;
  private final Territory ram;
  private final SplittableRandom random;
  private final long[] state;
  private final Map<Cell, Long> stored = new HashMap<>();

  Trial(Core core, Territory ram, SplittableRandom random, long[] fields, long next) {
    super(fields, core.pc, next);
    this.core = core;
    this.ram = ram;
    this.random = random;
    this.state = core.state.clone();
    this.target = next;
  }

  long next() {
    return next;
  }

  /** Whether it goes straight on. */
  boolean isPlain() {
    return target == next && !delayed && !skips;
  }

  /** Whether the timing of a core, its lines or its peripherals decide a register's value. */
  private boolean isOutside(Register register) {
    return (register.kind() != Register.Kind.VISIBLE && register.kind() != Register.Kind.HIDDEN)
        || core.isCounter(register);
  }

  @Override
  protected long read(Register register, int index) {
    int slot = register.firstSlot() + index;
    safe &= !isOutside(register);
    if (!written.get(slot)) {
      read.set(slot);
    }
    return state[slot];
  }

  @Override
  protected void write(Register register, int index, long value) {
    safe &= !isOutside(register);
    written.set(register.firstSlot() + index);
    state[register.firstSlot() + index] = value;
  }

  @Override
  protected long load(Memory memory, long at, int cells) {
    long value = 0;
    for (int position = 0; position < cells && allows(memory, at, cells); position++) {
      var cell = new Cell(memory, at + position);
      // Only the code memory has an image, so any other must be written first.
      safe &= memory.equals(ram.code) || ram.isData(memory, cell.address);
      long first = touch(cell);
      value |= stored.getOrDefault(cell, first) << shift(memory, position, cells);
    }
    return value;
  }

  @Override
  protected void dummyLoad(Memory memory, long at, int cells) {
    safe &= isRam(memory, at) && isRam(memory, at + cells - 1);
  }

  @Override
  protected void store(Memory memory, long at, int cells, long value) {
    for (int position = 0; position < cells && allows(memory, at, cells); position++) {
      var cell = new Cell(memory, at + position);
      touch(cell);
      stored.put(cell, value >>> shift(memory, position, cells) & Type.mask(memory.cellBits()));
    }
  }

  private int shift(Memory memory, int position, int cells) {
    return core.spaces[memory.index()].codec().shiftOf(position, cells);
  }

  /** Accesses are aligned, since many cores trap on others. */
  private boolean allows(Memory memory, long at, int cells) {
    touchesMemory = true;
    safe &= at % Integer.lowestOneBit(cells) == 0;
    for (int position = 0; position < cells && safe; position++) {
      safe = isRam(memory, at + position);
    }
    return safe;
  }

  private boolean isRam(Memory memory, long at) {
    return ram.position(memory, at) >= 0
        && core.description().state().mappings().stream().noneMatch(it -> it.holds(memory, at));
  }

  private long touch(Cell cell) {
    if (ram.isData(cell.memory, cell.address)) {
      revisits = true;
      return core.spaces[cell.memory.index()].read(cell.address, 1);
    }
    safe &= !cell.memory.equals(ram.code) || ram.room(cell.address) > 0;
    return fresh.computeIfAbsent(cell, _ -> random.nextLong() & Type.mask(cell.memory.cellBits()));
  }

  /** Whether it makes data of any of so many cells of the code memory. */
  boolean claims(long first, int cells) {
    return fresh.keySet().stream()
        .anyMatch(
            it ->
                it.memory.equals(ram.code) && Long.compareUnsigned(it.address - first, cells) < 0);
  }

  @Override
  protected void jump(long to, boolean later) {
    target = to;
    delayed = later;
  }

  @Override
  protected void cycles(long count) {}

  @Override
  protected void trap(String name) {
    safe = false;
  }

  @Override
  protected void control(Stmt.Control control) {
    skips |= control == Stmt.Control.SKIP;
    safe &= control != Stmt.Control.WAIT && control != Stmt.Control.PREFIX;
  }
}
