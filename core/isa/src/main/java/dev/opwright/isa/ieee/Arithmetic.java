package dev.opwright.isa.ieee;

import static dev.opwright.isa.ieee.Flags.DIVIDE_BY_ZERO;
import static dev.opwright.isa.ieee.Flags.INEXACT;
import static dev.opwright.isa.ieee.Flags.INVALID;
import static dev.opwright.isa.ieee.Flags.OVERFLOW;
import static dev.opwright.isa.ieee.Flags.UNDERFLOW;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;

/**
 * The operations on one format in one mode. Each finds the exact result as an integer times a power
 * of two, and rounds once. This defines what they mean; the emulator has quicker ways for the
 * common cases.
 */
public record Arithmetic(FloatFormat format, Rounding mode) {
  /** A result's bits, and its {@link Flags}. */
  public record Result(BigInteger bits, int flags) {}

  public Result add(BigInteger a, BigInteger b) {
    return sum(unpack(a), unpack(b));
  }

  public Result subtract(BigInteger a, BigInteger b) {
    return sum(unpack(a), unpack(b).negated());
  }

  public Result multiply(BigInteger a, BigInteger b) {
    return pack(product(unpack(a), unpack(b)));
  }

  /** {@code a * b + c}. Zero times infinity is invalid even if {@code c} is a quiet NaN. */
  public Result fusedMultiplyAdd(BigInteger a, BigInteger b, BigInteger c) {
    return sum(product(unpack(a), unpack(b)), unpack(c));
  }

  public Result divide(BigInteger dividend, BigInteger divisor) {
    Unpacked a = unpack(dividend);
    Unpacked b = unpack(divisor);
    boolean negative = a.negative() != b.negative();
    if (a.isNan() || b.isNan()) {
      return pack(worse(a, b));
    } else if ((a.isInfinite() && b.isInfinite()) || (a.isZero() && b.isZero())) {
      return invalid();
    } else if (a.isInfinite() || b.isZero()) {
      return signed(negative, format.infinity(), a.isInfinite() ? 0 : DIVIDE_BY_ZERO);
    } else if (b.isInfinite()) {
      return signed(negative, ZERO, 0);
    }
    int more = 2 * format.fractionBits() + 4;
    BigInteger[] parts = a.significand().shiftLeft(more).divideAndRemainder(b.significand());
    return pack(withSticky(negative, parts, a.exponent() - more - b.exponent()));
  }

  public Result squareRoot(BigInteger bits) {
    Unpacked a = unpack(bits);
    if (a.isNan() || a.isZero() || (a.isInfinite() && !a.negative())) {
      return pack(a);
    } else if (a.negative()) {
      return invalid();
    }
    int more = 2 * format.fractionBits() + 6 + (a.exponent() & 1);
    BigInteger[] parts = a.significand().shiftLeft(more).sqrtAndRemainder();
    return pack(withSticky(false, parts, (a.exponent() - more) / 2));
  }

  /** {@code a - n * b} for the integer {@code n} nearest to {@code a / b}, which is exact. */
  public Result remainder(BigInteger dividend, BigInteger divisor) {
    Unpacked a = unpack(dividend);
    Unpacked b = unpack(divisor);
    if (a.isNan() || b.isNan()) {
      return pack(worse(a, b));
    } else if (a.isInfinite() || b.isZero()) {
      return invalid();
    } else if (b.isInfinite()) {
      return pack(a);
    }
    int unit = Math.min(a.exponent(), b.exponent());
    BigInteger step = b.in(unit).abs();
    BigInteger[] parts = a.in(unit).abs().divideAndRemainder(step);
    int side = parts[1].shiftLeft(1).compareTo(step);
    boolean over = side > 0 || (side == 0 && parts[0].testBit(0));
    return pack(
        Unpacked.finite(a.negative() != over, over ? step.subtract(parts[1]) : parts[1], unit));
  }

  /** Rounds to a whole number in the same format. */
  public Result roundToIntegral(BigInteger bits) {
    Unpacked a = unpack(bits);
    if (a.isNan() || a.isMultipleOf(0)) {
      return pack(a);
    }
    Result whole = pack(Unpacked.finite(a.negative(), a.roundedTo(0, mode), 0));
    return new Result(whole.bits, whole.flags | INEXACT);
  }

  /** Converts an integer or another float to this format. */
  public Result from(NumberFormat source, BigInteger bits) {
    return pack(Unpacked.of(source, bits));
  }

  /** A number out of range gives the nearest integer in range, and a NaN the largest. */
  public Result toInteger(IntegerFormat target, BigInteger bits) {
    Unpacked a = unpack(bits);
    BigInteger limit = a.negative() && !a.isNan() ? target.least() : target.largest();
    if (a.isNan() || a.isInfinite() || a.roundedTo(0, mode).compareTo(limit.abs()) > 0) {
      return new Result(target.bits(limit), INVALID);
    }
    BigInteger whole = a.roundedTo(0, mode);
    return new Result(
        target.bits(a.negative() ? whole.negate() : whole), a.isMultipleOf(0) ? 0 : INEXACT);
  }

  /** Only a signaling NaN is invalid. */
  public Result equal(BigInteger a, BigInteger b) {
    Unpacked worse = worse(unpack(a), unpack(b));
    return worse.isNan()
        ? new Result(ZERO, pack(worse).flags)
        : new Result(rank(a).equals(rank(b)) ? ONE : ZERO, 0);
  }

  /** Any NaN is invalid. */
  public Result less(BigInteger a, BigInteger b, boolean orEqual) {
    return unpack(a).isNan() || unpack(b).isNan()
        ? new Result(ZERO, INVALID)
        : new Result(rank(a).compareTo(rank(b)) < (orEqual ? 1 : 0) ? ONE : ZERO, 0);
  }

  /** Floats are in the order of their bits, read as a sign and a magnitude. */
  private BigInteger rank(BigInteger bits) {
    int sign = format.width() - 1;
    return bits.testBit(sign) ? bits.clearBit(sign).negate() : bits;
  }

  private Unpacked unpack(BigInteger bits) {
    return Unpacked.of(format, bits);
  }

  /** Of two operands, the one that decides what a NaN among them signals. */
  private static Unpacked worse(Unpacked a, Unpacked b) {
    return a.kind().compareTo(b.kind()) > 0 ? a : b;
  }

  /** An invalid product is a signaling NaN, which has the same effects. */
  private static Unpacked product(Unpacked a, Unpacked b) {
    boolean negative = a.negative() != b.negative();
    if (a.isNan() || b.isNan()) {
      return worse(a, b);
    } else if (a.isInfinite() || b.isInfinite()) {
      return a.isZero() || b.isZero()
          ? new Unpacked(Unpacked.Kind.SIGNALING_NAN, false, ONE, 0)
          : Unpacked.infinite(negative);
    }
    return Unpacked.finite(
        negative, a.significand().multiply(b.significand()), a.exponent() + b.exponent());
  }

  private Result sum(Unpacked a, Unpacked b) {
    boolean opposite = a.negative() != b.negative();
    if (a.isInfinite() && b.isInfinite() && opposite) {
      return invalid();
    } else if (worse(a, b).kind() != Unpacked.Kind.FINITE) {
      return pack(worse(a, b));
    }
    int unit = Math.min(a.exponent(), b.exponent());
    BigInteger total = a.in(unit).add(b.in(unit));
    boolean negativeZero = opposite ? mode == Rounding.TOWARD_NEGATIVE : a.negative();
    return pack(
        Unpacked.finite(
            total.signum() == 0 ? negativeZero : total.signum() < 0, total.abs(), unit));
  }

  /** A quotient or a root, with one more bit that says whether anything remains. */
  private static Unpacked withSticky(boolean negative, BigInteger[] parts, int exponent) {
    BigInteger longer = parts[0].shiftLeft(1);
    return Unpacked.finite(
        negative, parts[1].signum() == 0 ? longer : longer.setBit(0), exponent - 1);
  }

  private Result invalid() {
    return new Result(format.defaultNan(), INVALID);
  }

  private Result signed(boolean negative, BigInteger magnitude, int flags) {
    return new Result(format.withSign(negative, magnitude), flags);
  }

  private Result pack(Unpacked exact) {
    boolean negative = exact.negative();
    if (exact.isNan()) {
      return exact.kind() == Unpacked.Kind.QUIET_NAN
          ? new Result(format.defaultNan(), 0)
          : invalid();
    } else if (exact.isInfinite() || exact.isZero()) {
      return signed(negative, exact.isZero() ? ZERO : format.infinity(), 0);
    }
    int fractionBits = format.fractionBits();
    int subnormalUnit = 1 - format.bias() - fractionBits;
    int ownUnit = exact.exponent() + exact.significand().bitLength() - 1 - fractionBits;
    int unit = Math.max(ownUnit, subnormalUnit);
    // The leading one adds itself to the exponent's field, and so does a carry out of rounding.
    BigInteger magnitude =
        BigInteger.valueOf(unit - subnormalUnit)
            .shiftLeft(fractionBits)
            .add(exact.roundedTo(unit, mode));
    if (magnitude.compareTo(format.infinity()) >= 0) {
      boolean infinite = mode.increments(negative, true, true, true);
      return signed(
          negative, format.infinity().subtract(infinite ? ZERO : ONE), OVERFLOW | INEXACT);
    } else if (exact.isMultipleOf(unit)) {
      return signed(negative, magnitude, 0);
    }
    // It is tiny if it would be below the normal numbers even with all its precision.
    boolean tiny =
        ownUnit + exact.roundedTo(ownUnit, mode).bitLength() - 1 - fractionBits < subnormalUnit;
    return signed(negative, magnitude, tiny ? UNDERFLOW | INEXACT : INEXACT);
  }
}
