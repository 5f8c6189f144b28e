package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.function.IntConsumer;

/** The escapes of strings. A character constant has no numeric ones: {@code '\0} is the digit. */
final class GnuEscapes implements Lexicon.Escapes {
  private static final String LETTERS = "bfnrtv";
  private static final String CODES = "\b\f\n\r\t\013";

  /** What a letter after a backslash stands for in a character constant. */
  static int ofCharacter(char letter) {
    int index = LETTERS.indexOf(letter);
    return index < 0 || letter == 'v' ? letter : CODES.charAt(index);
  }

  @Override
  public int read(Text literal, int from, IntConsumer codes) {
    char c = literal.at(from);
    boolean hex = c == 'x' || c == 'X';
    if (c >= 128) {
      return from;
    } else if (literal.first() == '\'') {
      codes.accept(ofCharacter(c));
    } else if (hex || Syntax.isDigit(c)) {
      // Hex digits go on without end, and 8 and 9 count as octal digits.
      int value = 0;
      int at = hex ? from + 1 : from;
      for (;
          hex
              ? Numerals.digit(literal.at(at)) < 16
              : at < from + 3 && Syntax.isDigit(literal.at(at));
          at++) {
        value = Math.min(1 << 16, value * (hex ? 16 : 8) + Numerals.digit(literal.at(at)));
      }
      if (value > 0xFF) {
        throw literal
            .part(from - 1, at)
            .mistake(
                AsmCode.OUT_OF_RANGE,
                "this escape does not fit in a byte",
                "to end it earlier, close the string and open another, as in `\"\\x41\" \"b\"`");
      }
      codes.accept(value);
      return at;
    } else {
      codes.accept(LETTERS.indexOf(c) < 0 ? c : CODES.charAt(LETTERS.indexOf(c)));
    }
    return from + 1;
  }
}
