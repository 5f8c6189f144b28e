package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.scan.Token;
import java.util.ArrayList;
import java.util.List;

/** A cursor over tokens that takes them a bracket at a time. */
final class Stretch {
  private final List<Token> tokens;
  private int position;

  /** Takes at least one token. */
  Stretch(List<Token> tokens) {
    this.tokens = tokens;
  }

  boolean atEnd() {
    return position >= tokens.size();
  }

  Token peek(int ahead) {
    return position + ahead < tokens.size()
        ? tokens.get(position + ahead)
        : new Token(Token.Kind.END, "", tokens.getLast().span(), true, true);
  }

  List<Token> rest() {
    return tokens.subList(Math.min(position, tokens.size()), tokens.size());
  }

  Token next() {
    Token token = peek(0);
    position++;
    return token;
  }

  boolean at(String... spellings) {
    for (int ahead = 0; ahead < spellings.length; ahead++) {
      if (position + ahead >= tokens.size() || !tokens.get(position + ahead).is(spellings[ahead])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String spelling) {
    boolean found = at(spelling);
    position += found ? 1 : 0;
    return found;
  }

  Token expect(String spelling) {
    if (!at(spelling)) {
      throw expected("`" + spelling + "`");
    }
    return next();
  }

  Token word(String what) {
    if (peek(0).kind() != Token.Kind.WORD) {
      throw expected(what);
    }
    return next();
  }

  Refusal expected(String what) {
    Token found = peek(0);
    return new Refusal(
        Diagnostic.at(
            FileCode.SYNTAX, found.span(), "expected " + what + ", found " + found.describe()));
  }

  /** Takes a bracket, and gives what is within it. */
  List<Token> enclosed(String open, String close) {
    Token first = expect(open);
    int start = position;
    for (int depth = 1; position < tokens.size(); ) {
      Token token = tokens.get(position++);
      depth += token.is(open) ? 1 : token.is(close) ? -1 : 0;
      if (depth == 0) {
        return tokens.subList(start, position - 1);
      }
    }
    throw new Refusal(
        Diagnostic.at(FileCode.UNCLOSED, first.span(), "this `" + open + "` is never closed")
            .withHelp("close it with " + close));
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
