package dev.opwright.diagnostics.scan;

import dev.opwright.diagnostics.Span;

/**
 * One token.
 *
 * @param text as written; for a string, what stands between the quotes, escapes untouched
 * @param startsLine whether it is the first token on its line
 * @param spaced whether space or a comment stands before it
 */
public record Token(Kind kind, String text, Span span, boolean startsLine, boolean spaced) {
  /** Keywords are words: each parser knows its own. */
  public enum Kind {
    WORD,
    NUMBER,
    STRING,
    SYMBOL,
    END
  }

  /** Whether this is the given word or symbol. */
  public boolean is(String spelling) {
    return kind != Kind.STRING && text.equals(spelling);
  }

  /** How a message names this token. */
  public String describe() {
    return switch (kind) {
      case END -> "the end of the text";
      case STRING -> "a string";
      case WORD, NUMBER, SYMBOL ->
          "`" + (text.length() > 40 ? text.substring(0, 40) + "..." : text) + "`";
    };
  }
}
