package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;

/** Reads the numbers of every dialect. */
final class Numerals {
  private final Dialect dialect;

  /** What {@link #read} or {@link #digits} last found. */
  long value;

  Numerals(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Where the digits, letters and group marks from a position end. */
  int end(String chars, int from, int limit) {
    int at = from;
    for (; at < limit; at++) {
      char c = chars.charAt(at);
      boolean beforeDigit = at + 1 < limit && digit(chars.charAt(at + 1)) < 16 && at > from;
      boolean joins = c == '.' || c == '\'' || c == '$' && dialect == Dialect.PASMO;
      if (digit(c) == Integer.MAX_VALUE && c != '_' && !(joins && beforeDigit)) {
        break;
      }
    }
    return at;
  }

  /** Reads a number that starts with a digit; false if it is none. */
  boolean read(String chars, int from, int end) {
    // The C preprocessor leaves the suffixes of C's constants, as in `1UL`.
    int to = end;
    while (dialect == Dialect.GNU && to > end - 3 && "uUlL".indexOf(chars.charAt(to - 1)) >= 0) {
      to--;
    }
    int second = to - from > 2 && chars.charAt(from) == '0' ? chars.charAt(from + 1) | 0x20 : 0;
    int last = dialect == Dialect.GNU ? 0 : chars.charAt(to - 1) | 0x20;
    if (second == 'x') {
      return digits(chars, from + 2, to, 16);
    } else if (last == 'h') {
      return digits(chars, from, to - 1, 16);
    } else if (second == 'b' || second == 'o' || second == 'q') {
      return digits(chars, from + 2, to, second == 'b' ? 2 : 8);
    }
    return switch (last) {
      case 'b' -> digits(chars, from, to - 1, 2);
      case 'o', 'q' -> digits(chars, from, to - 1, 8);
      case 'd' -> digits(chars, from, to - 1, 10);
      default ->
          digits(chars, from, to, dialect == Dialect.GNU && chars.charAt(from) == '0' ? 8 : 10);
    };
  }

  /** Reads digits; false if there are none, one is wrong, or they pass 64 bits. */
  boolean digits(String chars, int from, int to, int radix) {
    long total = 0;
    for (int at = from; at < to; at++) {
      char c = chars.charAt(at);
      int digit = digit(c);
      if (digit < radix) {
        long shifted = total * radix;
        if (Math.unsignedMultiplyHigh(total, radix) != 0
            || Long.compareUnsigned(shifted + digit, shifted) < 0) {
          return false;
        }
        total = shifted + digit;
      } else if (at == from || at == to - 1 || c != '_' && c != '\'' && c != '$') {
        return false;
      }
    }
    value = total;
    return to > from;
  }

  static int digit(char c) {
    int letter = (c | 0x20) - 'a';
    return c >= '0' && c <= '9'
        ? c - '0'
        : letter >= 0 && letter < 26 ? letter + 10 : Integer.MAX_VALUE;
  }
}
