package dev.opwright.il;

import java.nio.ByteOrder;
import java.util.List;

/**
 * What C leaves to the processor. A {@code char} has 8 bits, a {@code short} 16, a {@code long
 * long} 64 and a {@code float} 32; a {@code long} is as wide as a pointer, but has at least 32.
 *
 * @param maxAlignment in bytes; a scalar is aligned to its size, or to this if that is less
 * @param shortEnums whether an enumeration takes the fewest bytes that hold its values
 * @param macros the processor's own, each as {@code NAME} or {@code NAME=TEXT}
 */
public record DataModel(
    int intBits,
    int pointerBits,
    ByteOrder order,
    boolean signedChar,
    int doubleBits,
    int longDoubleBits,
    int wideCharBits,
    int maxAlignment,
    boolean shortEnums,
    List<String> macros) {
  public DataModel {
    macros = List.copyOf(macros);
  }

  /** The model of a machine about which nothing more is said, such as the interpreter. */
  public static DataModel of(int intBits, int pointerBits, ByteOrder order) {
    return new DataModel(
        intBits,
        pointerBits,
        order,
        true,
        64,
        pointerBits == 64 ? 128 : 64,
        Math.min(intBits, 32),
        pointerBits == 16 ? 2 : pointerBits / 4,
        false,
        List.of());
  }

  public int longBits() {
    return Math.max(Math.max(32, intBits), pointerBits);
  }

  /** The alignment of a scalar of so many bytes. */
  public int alignmentOf(int bytes) {
    return Math.min(bytes, maxAlignment);
  }
}
