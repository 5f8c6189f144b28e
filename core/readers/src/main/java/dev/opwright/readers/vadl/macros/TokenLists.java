package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/** Works on stretches of tokens, such as the body or the arguments of a macro. */
final class TokenLists {
  private static final Span NOWHERE = Source.of("", "").span(0, 0);

  private TokenLists() {}

  /** A cursor that ends with the stretch. It copies nothing. */
  static Tokens cursor(List<Token> tokens) {
    Span last = tokens.isEmpty() ? NOWHERE : tokens.getLast().span();
    var end = new Token(Token.Kind.END, "", last, true, true);
    var ended =
        new AbstractList<Token>() {
          @Override
          public Token get(int index) {
            return index < tokens.size() ? tokens.get(index) : end;
          }

          @Override
          public int size() {
            return tokens.size() + 1;
          }

          // Views of views would make each access as slow as macros are deep.
          @Override
          public List<Token> subList(int from, int to) {
            return tokens.subList(from, to);
          }
        };
    return new Tokens(ended, new Diagnostics());
  }

  /** Cuts tokens at each separator that is in no bracket. No tokens give no parts. */
  static List<List<Token>> split(List<Token> tokens, String separator) {
    var parts = new ArrayList<List<Token>>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      depth += nesting(token);
      if (depth == 0 && token.is(separator)) {
        parts.add(tokens.subList(start, at));
        start = at + 1;
      }
    }
    if (!tokens.isEmpty()) {
      parts.add(tokens.subList(start, tokens.size()));
    }
    return parts;
  }

  /** Where one of two symbols first stands in no bracket, from {@code start} on; or -1. */
  static int indexOf(List<Token> tokens, int start, String one, String other) {
    int depth = 0;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      depth += nesting(token);
      if (depth == 0 && at >= start && (token.is(one) || token.is(other))) {
        return at;
      }
    }
    return -1;
  }

  private static int nesting(Token token) {
    if (token.kind() != Token.Kind.SYMBOL) {
      return 0;
    }
    char first = token.text().charAt(0);
    return "([{".indexOf(first) >= 0 ? 1 : ")]}".indexOf(first) >= 0 ? -1 : 0;
  }
}
