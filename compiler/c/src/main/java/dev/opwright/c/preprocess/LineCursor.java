package dev.opwright.c.preprocess;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads through the tokens of one directive. */
final class LineCursor {
  private final List<Token> tokens;
  private final Token end;
  private int at;

  LineCursor(List<Token> tokens, int from, Token directive) {
    this.tokens = tokens;
    this.at = from;
    this.end =
        (tokens.isEmpty() ? directive : tokens.getLast())
            .after()
            .as(Kind.END, "the end of the line");
  }

  /** The text of tokens, with one space wherever there were blanks between them. */
  static String spell(List<Token> tokens) {
    var text = new StringBuilder();
    for (Token token : tokens) {
      text.append(!text.isEmpty() && token.has(Token.AFTER_SPACE) ? " " : "").append(token.text());
    }
    return text.toString();
  }

  /** A string literal that holds the text. */
  static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }

  Token peek() {
    return at < tokens.size() ? tokens.get(at) : end;
  }

  Token next() {
    return at < tokens.size() ? tokens.get(at++) : end;
  }

  boolean atEnd() {
    return at >= tokens.size();
  }

  boolean accept(Kind kind) {
    boolean found = peek().is(kind);
    if (found) {
      at++;
    }
    return found;
  }

  List<Token> rest() {
    return tokens.subList(at, tokens.size());
  }

  /** Takes a pair of parentheses, and gives what they hold; null if there is no pair here. */
  @Nullable List<Token> parenthesized() {
    if (!accept(Kind.LEFT_PAREN)) {
      return null;
    }
    int from = at;
    for (int depth = 1; !atEnd(); ) {
      Token token = next();
      depth += token.is(Kind.LEFT_PAREN) ? 1 : token.is(Kind.RIGHT_PAREN) ? -1 : 0;
      if (depth == 0) {
        return tokens.subList(from, at - 1);
      }
    }
    return null;
  }
}
