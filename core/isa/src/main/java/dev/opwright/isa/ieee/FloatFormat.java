package dev.opwright.isa.ieee;

import java.math.BigInteger;

/**
 * A sign, a biased exponent and a fraction, with subnormals, infinities and NaNs as in IEEE 754. A
 * NaN is quiet if the top bit of its fraction is set.
 */
public record FloatFormat(int exponentBits, int fractionBits) implements NumberFormat {
  public static final int MAX_EXPONENT_BITS = 15;
  public static final FloatFormat SINGLE = new FloatFormat(8, 23);
  public static final FloatFormat DOUBLE = new FloatFormat(11, 52);

  @Override
  public int width() {
    return 1 + exponentBits + fractionBits;
  }

  public int bias() {
    return (1 << exponentBits - 1) - 1;
  }

  /** The bits of positive infinity. One less is the largest finite number. */
  public BigInteger infinity() {
    return BigInteger.valueOf((1 << exponentBits) - 1).shiftLeft(fractionBits);
  }

  /** The NaN that every operation gives: positive and quiet, with no payload. */
  public BigInteger defaultNan() {
    return infinity().setBit(fractionBits - 1);
  }

  BigInteger withSign(boolean negative, BigInteger magnitude) {
    return negative ? magnitude.setBit(width() - 1) : magnitude;
  }

  @Override
  public String toString() {
    return "float(" + exponentBits + ", " + fractionBits + ")";
  }
}
