package dev.opwright.isa.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.isa.behaviour.Type;
import java.io.ByteArrayOutputStream;

/**
 * How a number is printed.
 *
 * @param signAlways whether it is an offset: printed with its sign, and zero if left out
 * @param mark what stands before the digits, such as {@code 0x}
 * @param digits the fewest digits
 */
public record NumberStyle(Notation notation, boolean signAlways, String mark, int digits) {
  public static final NumberStyle DECIMAL = new NumberStyle(Notation.DECIMAL, false, "", 1);

  /** The kinds of digits. */
  public enum Notation {
    DECIMAL,
    HEX,
    UPPER_HEX,
    OCTAL,
    BINARY,
    /** The bits are those of an IEEE 754 double. */
    FLOAT,
    /** The bits are those of an IEEE 754 single. */
    SINGLE_FLOAT,
    /** One Latin-1 character. */
    CHARACTER,
    /** The bytes that are not zero, the highest first, as UTF-8. */
    CHARACTERS
  }

  /** Whether the bits are those of an IEEE 754 number. */
  public boolean isReal() {
    return notation == Notation.FLOAT || notation == Notation.SINGLE_FLOAT;
  }

  /** Appends the number that {@code bits} are, in {@code type}. */
  public void append(StringBuilder out, long bits, Type type) {
    switch (notation) {
      case FLOAT -> out.append(Double.longBitsToDouble(bits));
      case SINGLE_FLOAT -> out.append(Float.intBitsToFloat((int) bits));
      case CHARACTER -> out.append((char) bits);
      case CHARACTERS -> {
        var bytes = new ByteArrayOutputStream();
        for (long rest = bits; rest != 0; rest <<= 8) {
          if (rest >>> 56 != 0) {
            bytes.write((int) (rest >>> 56));
          }
        }
        out.append(bytes.toString(UTF_8));
      }
      case DECIMAL, HEX, UPPER_HEX, OCTAL, BINARY -> appendInteger(out, bits, type);
    }
  }

  private void appendInteger(StringBuilder out, long bits, Type type) {
    long magnitude = type.number(bits);
    if (type.isSigned() && magnitude < 0) {
      out.append('-');
      magnitude = -magnitude;
    } else if (signAlways) {
      out.append('+');
    }
    out.append(mark);
    if (notation != Notation.DECIMAL) {
      appendDigits(out, magnitude);
    } else if (digits <= 1 && magnitude >= 0) {
      out.append(magnitude);
    } else {
      String text = Long.toUnsignedString(magnitude);
      out.repeat('0', Math.max(0, digits - text.length())).append(text);
    }
  }

  public String format(long bits, Type type) {
    var out = new StringBuilder();
    append(out, bits, type);
    return out.toString();
  }

  private void appendDigits(StringBuilder out, long magnitude) {
    int bitsEach = notation == Notation.BINARY ? 1 : notation == Notation.OCTAL ? 3 : 4;
    String alphabet = notation == Notation.UPPER_HEX ? "0123456789ABCDEF" : "0123456789abcdef";
    int needed = Math.max(1, Math.ceilDiv(64 - Long.numberOfLeadingZeros(magnitude), bitsEach));
    out.repeat('0', Math.max(0, digits - needed));
    for (int digit = needed - 1; digit >= 0; digit--) {
      out.append(alphabet.charAt((int) (magnitude >>> digit * bitsEach) & (1 << bitsEach) - 1));
    }
  }
}
