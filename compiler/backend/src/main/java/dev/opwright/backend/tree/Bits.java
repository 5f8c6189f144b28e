package dev.opwright.backend.tree;

import dev.opwright.isa.behaviour.Type;

/** Arithmetic on the low bits of a long. */
public final class Bits {
  private Bits() {}

  public static long mask(int bits) {
    return Type.mask(bits);
  }

  public static long extend(long value, int bits) {
    return Type.signExtend(value, bits);
  }

  /** The low bits, extended by their sign or by zeros. */
  public static long low(long value, int bits, boolean signed) {
    return signed ? extend(value, bits) : value & mask(bits);
  }

  /** The bits up to the highest that is set. */
  public static int length(long value) {
    return 64 - Long.numberOfLeadingZeros(value);
  }

  public static long alignUp(long value, long alignment) {
    return (value + alignment - 1) & -alignment;
  }
}
