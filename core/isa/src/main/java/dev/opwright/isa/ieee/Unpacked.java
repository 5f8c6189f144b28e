package dev.opwright.isa.ieee;

import java.math.BigInteger;

/** An operand or an exact result. A finite one is {@code significand * 2^exponent}, and a sign. */
record Unpacked(Kind kind, boolean negative, BigInteger significand, int exponent) {
  enum Kind {
    FINITE,
    INFINITE,
    QUIET_NAN,
    SIGNALING_NAN
  }

  static Unpacked finite(boolean negative, BigInteger significand, int exponent) {
    return new Unpacked(Kind.FINITE, negative, significand, exponent);
  }

  static Unpacked infinite(boolean negative) {
    return new Unpacked(Kind.INFINITE, negative, BigInteger.ONE, 0);
  }

  static Unpacked of(NumberFormat format, BigInteger bits) {
    if (format instanceof IntegerFormat integer) {
      BigInteger number = integer.number(bits);
      return finite(number.signum() < 0, number.abs(), 0);
    }
    var real = (FloatFormat) format;
    int fractionBits = real.fractionBits();
    int special = (1 << real.exponentBits()) - 1;
    boolean negative = bits.testBit(real.width() - 1);
    BigInteger upper = bits.shiftRight(fractionBits);
    BigInteger fraction = bits.subtract(upper.shiftLeft(fractionBits));
    int biased = upper.intValue() & special;
    if (biased != special) {
      return finite(
          negative,
          biased == 0 ? fraction : fraction.setBit(fractionBits),
          Math.max(1, biased) - real.bias() - fractionBits);
    } else if (fraction.signum() == 0) {
      return infinite(negative);
    }
    Kind nan = fraction.testBit(fractionBits - 1) ? Kind.QUIET_NAN : Kind.SIGNALING_NAN;
    return new Unpacked(nan, negative, fraction, 0);
  }

  boolean isNan() {
    return kind == Kind.QUIET_NAN || kind == Kind.SIGNALING_NAN;
  }

  boolean isInfinite() {
    return kind == Kind.INFINITE;
  }

  boolean isZero() {
    return significand.signum() == 0;
  }

  Unpacked negated() {
    return new Unpacked(kind, !negative, significand, exponent);
  }

  /** Its signed value, in units of a power of two that is no greater than its own. */
  BigInteger in(int unit) {
    BigInteger magnitude = significand.shiftLeft(exponent - unit);
    return negative ? magnitude.negate() : magnitude;
  }

  /** Its magnitude, rounded to a whole number of units of a power of two. */
  BigInteger roundedTo(int unit, Rounding mode) {
    int cut = unit - exponent;
    BigInteger kept = significand.shiftRight(cut);
    return !isMultipleOf(unit)
            && mode.increments(
                negative, kept.testBit(0), significand.testBit(cut - 1), !isMultipleOf(unit - 1))
        ? kept.add(BigInteger.ONE)
        : kept;
  }

  boolean isMultipleOf(int unit) {
    return isZero() || exponent + significand.getLowestSetBit() >= unit;
  }
}
