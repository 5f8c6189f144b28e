package dev.opwright.il.text;

import dev.opwright.diagnostics.scan.Lexer;
import java.util.List;

/** A name keeps its sigil, and a number its minus or its {@code s_} or {@code d_}. */
final class IlLexer extends Lexer {
  IlLexer() {
    super(List.of("=", ",", "(", ")", "{", "}", "+", "..."), List.of("#"), List.of());
  }

  /** Compilers write large files of IL, so only the limit on a file's size holds. */
  @Override
  protected int maxTokens() {
    return Integer.MAX_VALUE;
  }

  @Override
  protected boolean startsWord(char c) {
    return super.startsWord(c) || c == '%' || c == '@' || c == '$' || c == ':';
  }

  @Override
  protected boolean continuesWord(char c) {
    return super.startsWord(c) || isDigit(c) || c == '.' || c == '$';
  }

  @Override
  protected int endOfNumber(String text, int start) {
    char first = text.charAt(start);
    boolean isFloat = (first == 's' || first == 'd') && text.startsWith("_", start + 1);
    if (!isFloat && first != '-' && !isDigit(first)) {
      return start;
    }
    int at = start + 1;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (!continuesWord(c) && !(isFloat && (c == '-' || c == '+'))) {
        break;
      }
      at++;
    }
    return at;
  }
}
