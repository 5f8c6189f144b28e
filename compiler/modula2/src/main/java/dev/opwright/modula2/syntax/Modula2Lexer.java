package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Lexer;
import java.util.List;

/** Modula-2's tokens. Pragmas are comments, and a backslash is an ordinary character. */
public final class Modula2Lexer extends Lexer {
  public Modula2Lexer() {
    super(
        List.of(":= <= >= <> .. ... + - * / & ~ . , ; : ( ) [ ] { } ^ = # < > | @ !".split(" ")),
        List.of(),
        List.of(new BlockComment("(*", "*)", true), new BlockComment("<*", "*>", false)));
  }

  @Override
  protected void blockComment(Span comment, Diagnostics findings) {
    if (comment.source().text().startsWith("<*", comment.start())) {
      Pragmas.check(comment, findings);
    }
  }

  @Override
  protected boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  @Override
  protected boolean hasEscapes() {
    return false;
  }

  @Override
  protected int endOfNumber(String text, int start) {
    int at = start;
    while (at < text.length()
        && (isDigit(text.charAt(at)) || (at > start && isHexLetter(text.charAt(at))))) {
      at++;
    }
    if (at == start) {
      return start;
    }
    if (text.startsWith("H", at)) {
      return at + 1;
    }
    if (text.startsWith(".", at) && !text.startsWith("..", at)) {
      at = endOfDigits(text, at + 1);
      if (text.startsWith("E", at) || text.startsWith("e", at)) {
        int digits = text.startsWith("+", at + 1) || text.startsWith("-", at + 1) ? at + 2 : at + 1;
        int end = endOfDigits(text, digits);
        return end > digits ? end : at;
      }
      return at;
    }
    // A keyword may touch a number, as in `1DO`; anything else is a malformed number.
    if (text.startsWith("DO", at - 1)
        || text.startsWith("END", at - 1)
        || text.startsWith("DIV", at - 1)) {
      return at - 1;
    }
    while (at < text.length()
        && (Character.isLowerCase(text.charAt(at)) || isDigit(text.charAt(at)))) {
      at++;
    }
    return at;
  }

  private static boolean isHexLetter(char c) {
    return c >= 'A' && c <= 'F';
  }

  private static int endOfDigits(String text, int start) {
    int at = start;
    while (at < text.length() && isDigit(text.charAt(at))) {
      at++;
    }
    return at;
  }
}
