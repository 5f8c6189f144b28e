package dev.opwright.isa.behaviour;

import java.math.BigInteger;

/** A value of over 64 bits is held as limbs of 64 bits, the lowest first. The last may be short. */
public final class Limbs {
  public static final int BITS = Long.SIZE;

  private Limbs() {}

  public static int count(int width) {
    return Math.ceilDiv(width, BITS);
  }

  /** The width of one limb of a value. */
  public static int width(int whole, int limb) {
    return Math.min(BITS, whole - limb * BITS);
  }

  public static long of(BigInteger value, int limb) {
    return value.shiftRight(limb * BITS).longValue();
  }

  public static BigInteger unsigned(long bits) {
    BigInteger rest = BigInteger.valueOf(bits & Long.MAX_VALUE);
    return bits < 0 ? rest.setBit(BITS - 1) : rest;
  }

  public static BigInteger join(long[] limbs, int first, int count) {
    BigInteger value = BigInteger.ZERO;
    for (int at = first + count - 1; at >= first; at--) {
      value = value.shiftLeft(BITS).or(unsigned(limbs[at]));
    }
    return value;
  }
}
