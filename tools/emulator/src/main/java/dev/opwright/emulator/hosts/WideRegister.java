package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;

/** A device's register of several cells, which can be read and written in parts. */
abstract class WideRegister implements Device {
  final int size;
  private final Memory memory;
  private final long base;

  WideRegister(Memory memory, long base, int bits) {
    this.memory = memory;
    this.base = base;
    this.size = Math.max(1, bits / memory.cellBits());
  }

  abstract long get();

  /** Takes the new value, of which the guest has written the bits in a mask. */
  abstract void set(long value, long written);

  private int shift(long address, int cells) {
    int position = (int) (address - base);
    return memory.cellBits() * (memory.bigEndian() ? size - position - cells : position);
  }

  @Override
  public long read(long address, int cells) {
    return get() >>> shift(address, cells);
  }

  @Override
  public void write(long address, int cells, long value) {
    int shift = shift(address, cells);
    long written = Type.mask(cells * memory.cellBits()) << shift;
    set(get() & ~written | value << shift, written);
  }
}
