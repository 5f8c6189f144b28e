package dev.opwright.assembler.text;

import java.util.OptionalLong;

/**
 * How a dialect writes numbers. Letters are listed in lower case, and read in both.
 *
 * @param prefixes the letters that give a radix after {@code 0}, of {@code xboqd}
 * @param suffixes those that give it at the end, of {@code hboqd}
 * @param hexMarks the signs that start a hex number, of {@code $#&}
 * @param groupMarks what may stand between digits
 * @param asInC whether a leading zero means octal, and the likes of {@code UL} may follow
 */
public record Numerals(
    String prefixes, String suffixes, String hexMarks, String groupMarks, boolean asInC) {
  /** Where the digits, letters and group marks from a position end. */
  public int end(String chars, int from, int limit) {
    int at = from;
    for (; at < limit; at++) {
      char c = chars.charAt(at);
      if (digit(c) == Integer.MAX_VALUE && c != '_') {
        boolean beforeDigit = at + 1 < limit && digit(chars.charAt(at + 1)) < 16 && at > from;
        if (!beforeDigit || c != '.' && groupMarks.indexOf(c) < 0) {
          break;
        }
      }
    }
    return at;
  }

  /** The value of a number that starts with a digit; empty if it is malformed. */
  public OptionalLong read(String chars, int from, int end) {
    int to = end;
    while (asInC && to > end - 3 && "uUlL".indexOf(chars.charAt(to - 1)) >= 0) {
      to--;
    }
    int second = to - from > 2 && chars.charAt(from) == '0' ? chars.charAt(from + 1) | 0x20 : 0;
    int last = chars.charAt(to - 1) | 0x20;
    boolean suffixed = last > '9' && suffixes.indexOf(last) >= 0;
    // `0b1h` is hex, and so is `0x1b`.
    if (second > '9'
        && prefixes.indexOf(second) >= 0
        && !(suffixed && last == 'h' && second != 'x')) {
      // To an assembler in the manner of C, four hex groups are the words of a 128-bit number.
      boolean ofWords =
          asInC
              && second == 'x'
              && chars.indexOf('_', from, to) >= 0
              && chars.substring(from, to).split("_").length == 4;
      return ofWords ? OptionalLong.empty() : digits(chars, from + 2, to, radix(second));
    }
    return suffixed
        ? digits(chars, from, to - 1, radix(last))
        : digits(chars, from, to, asInC && chars.charAt(from) == '0' ? 8 : 10);
  }

  private static int radix(int letter) {
    return switch (letter) {
      case 'x', 'h' -> 16;
      case 'o', 'q' -> 8;
      case 'b' -> 2;
      default -> 10;
    };
  }

  /** The value of digits; empty if there are none, one is wrong, or they pass 64 bits. */
  public OptionalLong digits(String chars, int from, int to, int radix) {
    long total = 0;
    for (int at = from; at < to; at++) {
      char c = chars.charAt(at);
      int digit = digit(c);
      if (digit < radix) {
        long shifted = total * radix;
        if (Math.unsignedMultiplyHigh(total, radix) != 0
            || Long.compareUnsigned(shifted + digit, shifted) < 0) {
          return OptionalLong.empty();
        }
        total = shifted + digit;
      } else if (at == from || at == to - 1 || groupMarks.indexOf(c) < 0) {
        return OptionalLong.empty();
      }
    }
    return to > from ? OptionalLong.of(total) : OptionalLong.empty();
  }

  /** The value of a digit or a letter; {@link Integer#MAX_VALUE} for any other character. */
  public static int digit(char c) {
    int letter = (c | 0x20) - 'a';
    return c >= '0' && c <= '9'
        ? c - '0'
        : letter >= 0 && letter < 26 ? letter + 10 : Integer.MAX_VALUE;
  }

  /** A decimal fraction, checked, as {@link Double#parseDouble} takes it. */
  public static String fraction(Text written) {
    String plain = written.toString().replace(" ", "");
    if (!plain.matches(
        "[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?|[-+]?(Infinity|NaN)|[-+]?0[xX]\\p{XDigit}+\\.?\\p{XDigit}*[pP][-+]?\\d+")) {
      throw written.mistake(AsmCode.SYNTAX, "expected a decimal fraction, such as 1.5e3");
    }
    return plain;
  }
}
