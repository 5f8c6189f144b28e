package dev.opwright.emulator.memory;

import dev.opwright.isa.state.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** How cells lie in byte arrays: each in 1, 2, 4 or 8 bytes, in the memory's order. */
public record CellCodec(int bits, int shift, boolean bigEndian) {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN);
  }

  static CellCodec of(Memory memory) {
    int shift = 32 - Integer.numberOfLeadingZeros(memory.cellBytes() - 1);
    return new CellCodec(memory.cellBits(), shift, memory.bigEndian());
  }

  /** Whether so many cells are one value of a size that the JVM reads at once. */
  public boolean isWhole(int cells) {
    return cells == 1 || (bits == 8 << shift && Integer.bitCount(cells) == 1);
  }

  /** How far the cell at a position within a value of several is shifted. */
  public int shiftOf(int position, int cells) {
    return bits * (bigEndian ? cells - 1 - position : position);
  }

  /** Reads a value that {@link #isWhole}. */
  long get(byte[] bytes, int cell, int cells) {
    int at = cell << shift;
    return switch (cells << shift) {
      case 1 -> bytes[at] & 0xFF;
      case 2 -> ordered((short) SHORTS.get(bytes, at)) & 0xFFFF;
      case 4 -> ordered((int) INTS.get(bytes, at)) & 0xFFFF_FFFFL;
      default -> ordered((long) LONGS.get(bytes, at));
    };
  }

  void put(byte[] bytes, int cell, int cells, long value) {
    int at = cell << shift;
    switch (cells << shift) {
      case 1 -> bytes[at] = (byte) value;
      case 2 -> SHORTS.set(bytes, at, ordered((short) value));
      case 4 -> INTS.set(bytes, at, ordered((int) value));
      default -> LONGS.set(bytes, at, ordered(value));
    }
  }

  private short ordered(short value) {
    return bigEndian ? Short.reverseBytes(value) : value;
  }

  private int ordered(int value) {
    return bigEndian ? Integer.reverseBytes(value) : value;
  }

  private long ordered(long value) {
    return bigEndian ? Long.reverseBytes(value) : value;
  }
}
