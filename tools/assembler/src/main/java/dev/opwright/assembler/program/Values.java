package dev.opwright.assembler.program;

import dev.opwright.assembler.Dialect;
import dev.opwright.images.Cells;
import java.nio.ByteOrder;

/** Puts numbers into cells. */
public final class Values {
  private Values() {}

  /** Whether a value, signed or not, fits in so many bits. Pasmo's 16-bit values are both. */
  public static boolean fits(long value, int bits, Dialect dialect) {
    return bits >= 64
        || value >> bits == 0
        || value >> (bits - 1) == -1
        || dialect == Dialect.PASMO && value >> 16 == 0 && (short) value >> (bits - 1) == -1;
  }

  /** Stores a value in {@code count} cells, in the memory's order. */
  public static void put(Cells cells, byte[] bytes, int position, int count, long value) {
    boolean lowFirst = cells.order() == ByteOrder.LITTLE_ENDIAN;
    for (int cell = 0; cell < count; cell++) {
      int shift = Math.min(63, (lowFirst ? cell : count - 1 - cell) * cells.bits());
      cells.put(bytes, position + cell * cells.bytes(), value >> shift);
    }
  }

  /** The groups of seven bits of a number, at least {@code atLeast} of them. */
  public static byte[] leb128(long value, boolean signed, int atLeast) {
    int bits = 64 - Long.numberOfLeadingZeros(signed && value < 0 ? ~value : value);
    byte[] groups = new byte[Math.max(atLeast, Math.ceilDiv(signed ? bits + 1 : bits, 7))];
    for (int at = 0; at < groups.length; at++) {
      long rest = signed ? value >> 7 * at : value >>> 7 * at;
      groups[at] = (byte) (rest & 0x7F | (at + 1 < groups.length ? 0x80 : 0));
    }
    return groups;
  }

  /** In decimal, and in hex too where that says more. */
  public static String show(long value) {
    return value < 10 ? Long.toString(value) : "%d (%#x)".formatted(value, value);
  }

  public static String truncation(long value, int bits) {
    return "%s does not fit in %d bits, and is cut to %#x"
        .formatted(show(value), bits, value & (1L << bits) - 1);
  }
}
