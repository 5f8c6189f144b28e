package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.scan.Lexer;
import java.util.List;

/** VADL's tokens. An apostrophe separates digits within a number, and elsewhere quotes a string. */
final class VadlLexer extends Lexer {
  private static final String SYMBOLS =
      "( ) [ ] { } , ; : :: := :- . .. = != => -> < <= > >= << >> <<> <>> + - +| -| * *# / % & && |"
          + " || ^ ~ ! $ @ ? ∈ ∉";

  VadlLexer() {
    super(List.of(SYMBOLS.split(" ")), List.of("//"), List.of(new BlockComment("/*", "*/", true)));
  }

  @Override
  protected boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  @Override
  protected int endOfNumber(String text, int start) {
    int at = start;
    if (isDigit(text.charAt(at))) {
      while (at < text.length() && (continuesWord(text.charAt(at)) || separates(text, at))) {
        at++;
      }
    }
    return at;
  }

  private static boolean separates(String text, int at) {
    int next = at;
    while (next < text.length() && next < at + 8 && text.charAt(next) == '\'') {
      next++;
    }
    return next > at && next < text.length() && Character.digit(text.charAt(next), 16) >= 0;
  }
}
