package dev.opwright.assembler.text;

import java.util.function.IntConsumer;

/**
 * Escapes in the manner of C. Any other character after a backslash stands for itself.
 *
 * @param letters those that stand for a control character, of {@code abefnrtv}
 */
public record LetterEscapes(String letters) implements Lexicon.Escapes {
  private static final String LETTERS = "abefnrtv";
  private static final int[] CODES = {7, 8, 27, 12, 10, 13, 9, 11};

  public static final LetterEscapes ALL = new LetterEscapes(LETTERS);

  @Override
  public int read(Text literal, int from, IntConsumer codes) {
    char c = literal.at(from);
    boolean hex = (c == 'x' || c == 'X') && Character.digit(literal.at(from + 1), 16) >= 0;
    if (hex || c >= '0' && c <= '7') {
      int radix = hex ? 16 : 8;
      int value = 0;
      int at = hex ? from + 1 : from;
      for (; at < from + 3 && Character.digit(literal.at(at), radix) >= 0; at++) {
        value = value * radix + Character.digit(literal.at(at), radix);
      }
      codes.accept(value);
      return at;
    } else if (letters.indexOf(c) >= 0) {
      codes.accept(CODES[LETTERS.indexOf(c)]);
    } else if (c < 128) {
      codes.accept(c);
    } else {
      return from;
    }
    return from + 1;
  }
}
