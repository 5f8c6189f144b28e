package dev.opwright.c.tree;

import java.math.BigInteger;

/**
 * A floating constant. Arithmetic on it is exact, and then rounded to nearest in an IEEE 754 format
 * of 32, 64 or 128 bits, so it gives what the target would.
 *
 * @param significand with the exponent, the magnitude of a finite number; a NaN's payload
 */
public record Real(Category category, boolean negative, BigInteger significand, int exponent) {
  public enum Category {
    FINITE,
    INFINITE,
    NAN
  }

  public static final Real ZERO = new Real(Category.FINITE, false, BigInteger.ZERO, 0);
  public static final Real INFINITY = new Real(Category.INFINITE, false, BigInteger.ZERO, 0);
  public static final Real NAN = new Real(Category.NAN, false, BigInteger.ZERO, 0);

  /** Past this power of ten, or four times this power of two, every format overflows. */
  private static final int HUGE = 5000;

  /** Later digits can only break a tie. */
  private static final int MAX_DIGITS = 12_000;

  private static int precision(int bits) {
    return bits == 32 ? 24 : bits == 64 ? 53 : 113;
  }

  private static int bias(int bits) {
    return (1 << (bits - precision(bits) - 1)) - 1;
  }

  /** The exponent of the smallest number above zero. */
  private static int leastExponent(int bits) {
    return 2 - bias(bits) - precision(bits);
  }

  public static Real smallestNormal(int bits) {
    return new Real(Category.FINITE, false, BigInteger.ONE, 1 - bias(bits));
  }

  public static Real of(BigInteger value, int bits) {
    return new Real(Category.FINITE, value.signum() < 0, value.abs(), 0).round(bits);
  }

  /** The digits of a literal, times a power of ten or, if they are hexadecimal, of two. */
  public static Real parse(String digits, boolean hex, long power, int bits) {
    int first = 0;
    while (first < digits.length() && digits.charAt(first) == '0') {
      first++;
    }
    int step = hex ? 4 : 1;
    long magnitude = power / step + digits.length() - first;
    if (first == digits.length() || Math.abs(magnitude) > HUGE) {
      return first == digits.length() || magnitude < 0 ? ZERO : INFINITY;
    }
    String kept = digits.substring(first);
    if (kept.length() > MAX_DIGITS) {
      kept =
          kept.substring(0, MAX_DIGITS)
              + (kept.substring(MAX_DIGITS).replace("0", "").isEmpty() ? "0" : "1");
    }
    int scale = (int) (power + (long) step * (digits.length() - first - kept.length()));
    var whole = new BigInteger(kept, hex ? 16 : 10);
    if (hex) {
      return new Real(Category.FINITE, false, whole, scale).round(bits);
    }
    BigInteger ten = BigInteger.TEN.pow(Math.abs(scale));
    return scale >= 0
        ? of(whole.multiply(ten), bits)
        : new Real(Category.FINITE, false, whole, 0)
            .divide(new Real(Category.FINITE, false, ten, 0), bits);
  }

  public boolean isNan() {
    return category == Category.NAN;
  }

  public boolean isInfinite() {
    return category == Category.INFINITE;
  }

  public boolean isZero() {
    return category == Category.FINITE && significand.signum() == 0;
  }

  public Real withSign(boolean minus) {
    return new Real(category, minus, significand, exponent);
  }

  public Real round(int bits) {
    if (category != Category.FINITE || isZero()) {
      return this;
    }
    int drop = Math.max(significand.bitLength() - precision(bits), leastExponent(bits) - exponent);
    BigInteger kept = significand.shiftRight(drop);
    if (drop > 0
        && significand.testBit(drop - 1)
        && (kept.testBit(0) || significand.getLowestSetBit() < drop - 1)) {
      kept = kept.add(BigInteger.ONE);
    }
    int carry = Math.max(0, kept.bitLength() - precision(bits));
    boolean overflows = exponent + drop + kept.bitLength() - 1 > bias(bits);
    return overflows
        ? INFINITY.withSign(negative)
        : new Real(category, negative, kept.shiftRight(carry), exponent + drop + carry);
  }

  /** As a multiple of {@code 2^unit}, cut towards zero. */
  private BigInteger scaled(int unit) {
    BigInteger magnitude = significand.shiftLeft(exponent - unit);
    return negative ? magnitude.negate() : magnitude;
  }

  public Real add(Real other, int bits) {
    if (isNan() || other.isNan()) {
      return isNan() ? this : other;
    }
    if (isInfinite() || other.isInfinite()) {
      return !other.isInfinite() ? this : isInfinite() && negative != other.negative ? NAN : other;
    }
    int unit = Math.min(exponent, other.exponent);
    BigInteger sum = scaled(unit).add(other.scaled(unit));
    boolean minus = sum.signum() == 0 ? negative && other.negative : sum.signum() < 0;
    return new Real(Category.FINITE, minus, sum.abs(), unit).round(bits);
  }

  public Real multiply(Real other, int bits) {
    if (isNan() || other.isNan()) {
      return isNan() ? this : other;
    }
    boolean minus = negative != other.negative;
    if (isInfinite() || other.isInfinite()) {
      return isZero() || other.isZero() ? NAN : INFINITY.withSign(minus);
    }
    return isZero() || other.isZero()
        ? ZERO.withSign(minus)
        : new Real(
                Category.FINITE,
                minus,
                significand.multiply(other.significand),
                exponent + other.exponent)
            .round(bits);
  }

  public Real divide(Real other, int bits) {
    if (isNan() || other.isNan()) {
      return isNan() ? this : other;
    }
    boolean minus = negative != other.negative;
    if (isInfinite() || other.isZero()) {
      return other.isInfinite() || isZero() ? NAN : INFINITY.withSign(minus);
    }
    if (isZero() || other.isInfinite()) {
      return ZERO.withSign(minus);
    }
    int extra = other.significand.bitLength() + precision(bits) + 3;
    BigInteger[] parts = significand.shiftLeft(extra).divideAndRemainder(other.significand);
    // The lowest bit tells a tie from a little more.
    BigInteger quotient = parts[1].signum() == 0 ? parts[0] : parts[0].setBit(0);
    return new Real(Category.FINITE, minus, quotient, exponent - other.exponent - extra)
        .round(bits);
  }

  /** Neither may be a NaN. */
  public int compare(Real other) {
    if (isInfinite() || other.isInfinite()) {
      return Integer.compare(
          isInfinite() ? (negative ? -1 : 1) : 0,
          other.isInfinite() ? (other.negative ? -1 : 1) : 0);
    }
    int unit = Math.min(exponent, other.exponent);
    return scaled(unit).compareTo(other.scaled(unit));
  }

  /** The whole part. An infinity gives a number that no integer type holds, and a NaN gives 0. */
  public BigInteger truncate() {
    return isNan()
        ? BigInteger.ZERO
        : (isInfinite() ? new Real(Category.FINITE, negative, BigInteger.ONE, 64) : this).scaled(0);
  }

  /** Its bits in a format. */
  public BigInteger encode(int bits) {
    Real value = round(bits);
    int fraction = precision(bits) - 1;
    BigInteger magnitude = BigInteger.ZERO;
    if (value.category != Category.FINITE) {
      BigInteger payload =
          isNan()
              ? significand.mod(BigInteger.ONE.shiftLeft(fraction)).setBit(fraction - 1)
              : BigInteger.ZERO;
      magnitude = BigInteger.valueOf(2L * bias(bits) + 1).shiftLeft(fraction).or(payload);
    } else if (!value.isZero()) {
      // The leading bit of a normal number adds the 1 that its exponent lacks.
      magnitude =
          BigInteger.valueOf(value.exponent - leastExponent(bits))
              .shiftLeft(fraction)
              .add(value.significand);
    }
    return negative ? magnitude.setBit(bits - 1) : magnitude;
  }
}
