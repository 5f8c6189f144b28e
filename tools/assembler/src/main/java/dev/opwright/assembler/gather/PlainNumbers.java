package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;

/**
 * Reads the operands that are one number in a common notation, perhaps with a sign: {@code -12},
 * {@code 0x1F}, {@code $1F} or {@code 1Fh}. Most are, and need no parser.
 */
final class PlainNumbers {
  /** What {@link #read} gives for any other text. */
  static final long NONE = Long.MIN_VALUE;

  private static final int MAX_DIGITS = 15;

  private final Arithmetic arithmetic;
  private final boolean hasPrefix;
  private final boolean hasSuffix;
  private final boolean hasDollar;
  private final boolean hasHash;

  PlainNumbers(Syntax syntax, Arithmetic arithmetic) {
    Numerals numerals = syntax.lexicon().numerals();
    this.arithmetic = arithmetic;
    this.hasPrefix = numerals.prefixes().contains("x");
    this.hasSuffix = numerals.suffixes().contains("h");
    this.hasDollar = syntax.marksHex('$');
    this.hasHash = syntax.marksHex('#');
  }

  long read(String chars, int start, int end) {
    if (start >= end) {
      return NONE;
    }
    int from = start;
    int to = end;
    char first = chars.charAt(from);
    boolean negative = first == '-';
    if ((negative || first == '+') && from + 1 < to) {
      first = chars.charAt(++from);
    }
    int radix = 16;
    if (first < '0' || first > '9') {
      if (!(first == '$' && hasDollar || first == '#' && hasHash)) {
        return NONE;
      }
      from++;
    } else if (from + 1 == to) {
      radix = 10;
    } else if (hasSuffix && (chars.charAt(to - 1) | 0x20) == 'h') {
      to--;
    } else if (first != '0') {
      radix = 10;
    } else if (hasPrefix && (chars.charAt(from + 1) | 0x20) == 'x') {
      from += 2;
    } else {
      return NONE;
    }
    if (from == to || to - from > MAX_DIGITS) {
      return NONE;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      char c = chars.charAt(at);
      int digit = c >= '0' && c <= '9' ? c - '0' : Numerals.digit(c);
      if (digit >= radix) {
        return NONE;
      }
      value = value * radix + digit;
    }
    return arithmetic.bits() < Long.SIZE && value >>> arithmetic.bits() != 0
        ? NONE
        : arithmetic.wrap(negative ? -value : value);
  }
}
