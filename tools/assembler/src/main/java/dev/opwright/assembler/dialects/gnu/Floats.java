package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The binary formats of fractions, with the spellings and the rounding of GNU as. */
enum Floats {
  HALF(16, 10),
  SINGLE(32, 23),
  DOUBLE(64, 52);

  /** A zero and any letter may come first, as in {@code 0f1.5}. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:0[a-z])?+([-+]?)"
              + " *(?:(inf|infinity)|(q?nan)|((?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d{1,8})?))");

  /** No format reaches this power of ten. */
  private static final int MAX_EXPONENT = 400;

  private static final int MAX_LENGTH = 2000;

  final int bits;
  private final int fractionBits;

  Floats(int bits, int fractionBits) {
    this.bits = bits;
    this.fractionBits = fractionBits;
  }

  long encode(Text written) {
    Matcher parts = NUMBER.matcher(written.toString());
    if (written.end() - written.start() > MAX_LENGTH || !parts.matches()) {
      throw written.mistake(
          AsmCode.SYNTAX, "expected a decimal fraction such as 1.5e3, `inf` or `nan`");
    }
    long sign = parts.group(1).equals("-") ? 1L << bits - 1 : 0;
    long notANumber = (1L << bits - 1) - 1;
    long infinity = notANumber >> fractionBits << fractionBits;
    if (parts.group(4) == null) {
      return sign | (parts.group(2) != null ? infinity : notANumber);
    }
    var value = new BigDecimal(parts.group(4));
    if (value.signum() == 0) {
      return sign;
    }
    long magnitude =
        Math.abs(value.precision() - value.scale()) > MAX_EXPONENT ? 0 : magnitude(value);
    if (magnitude == 0 || Long.compareUnsigned(magnitude, infinity) >= 0) {
      throw written.mistake(
          AsmCode.OUT_OF_RANGE,
          "this is too large or too small for " + bits + " bits",
          "write `inf` or 0");
    }
    return sign | magnitude;
  }

  /** A tie is rounded away from zero, and not to the even neighbour. */
  private long magnitude(BigDecimal value) {
    int bias = (1 << bits - fractionBits - 2) - 1;
    int exponent = scaled(value, bias).toBigInteger().bitLength() - 1;
    int field = Math.clamp(exponent, 1, 2 * bias + 1);
    BigInteger significand =
        scaled(value, fractionBits + bias - field).setScale(0, RoundingMode.HALF_UP).toBigInteger();
    return significand.bitLength() > fractionBits + 2
        ? 0
        : ((long) field - 1 << fractionBits) + significand.longValue();
  }

  private static BigDecimal scaled(BigDecimal value, int powerOfTwo) {
    return value.multiply(
        (powerOfTwo < 0 ? new BigDecimal("0.5") : BigDecimal.TWO).pow(Math.abs(powerOfTwo)));
  }
}
