package dev.opwright.images;

import java.nio.ByteOrder;

/** What one address of a memory holds. An image keeps each cell in whole bytes, in this order. */
public record Cells(int bits, ByteOrder order) {
  /** Byte-addressed and little-endian. */
  public static final Cells BYTES = new Cells(8, ByteOrder.LITTLE_ENDIAN);

  public Cells {
    if (bits < 1 || bits > 64) {
      throw new IllegalArgumentException("a cell has 1 to 64 bits, not " + bits);
    }
  }

  /** The bytes that one cell takes. */
  public int bytes() {
    return (bits + 7) / 8;
  }

  /** Whether a value fits in a cell, as a signed or an unsigned number. */
  public boolean holds(long value) {
    return (value & mask()) == value || value >> (bits - 1) == -1;
  }

  /** The cell that starts at a byte offset. */
  public long get(byte[] data, int offset) {
    long value = 0;
    for (int i = 0; i < bytes(); i++) {
      value |= (data[offset + i] & 0xFFL) << shift(i);
    }
    return value & mask();
  }

  /** Stores the low bits of a value as the cell that starts at a byte offset. */
  public void put(byte[] data, int offset, long value) {
    for (int i = 0; i < bytes(); i++) {
      data[offset + i] = (byte) ((value & mask()) >>> shift(i));
    }
  }

  /** Files count bytes where the memory counts cells. */
  long byteAddress(long address) {
    if (Math.unsignedMultiplyHigh(address, bytes()) != 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "address %#x is past 64 bits when counted in bytes".formatted(address),
          "use a lower address");
    }
    return address * bytes();
  }

  long cellAddress(long byteAddress) {
    return Long.divideUnsigned(byteAddress, bytes());
  }

  private long mask() {
    return -1L >>> (64 - bits);
  }

  private int shift(int index) {
    return 8 * (order == ByteOrder.LITTLE_ENDIAN ? index : bytes() - 1 - index);
  }
}
