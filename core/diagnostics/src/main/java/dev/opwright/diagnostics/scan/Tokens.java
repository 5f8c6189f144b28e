package dev.opwright.diagnostics.scan;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A parser's cursor. A failed expectation throws a {@link Refusal}, which {@link #recovering}
 * collects before it skips to a safe point.
 */
public final class Tokens {
  /** The deepest nesting that a parser follows. */
  public static final int MAX_DEPTH = 256;

  private final List<Token> tokens;
  private final Diagnostics findings;
  private int position;
  private int depth;

  /** Takes tokens that end with one of kind END. */
  public Tokens(List<Token> tokens, Diagnostics findings) {
    this.tokens = tokens;
    this.findings = findings;
  }

  public Token peek() {
    return tokens.get(position);
  }

  public Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  public Token previous() {
    return tokens.get(Math.max(0, position - 1));
  }

  /** Takes one token; at the end it stays there. */
  public Token next() {
    Token token = peek();
    if (!atEnd()) {
      position++;
    }
    return token;
  }

  public boolean atEnd() {
    return at(Kind.END);
  }

  public boolean at(Kind kind) {
    return peek().kind() == kind;
  }

  public boolean at(String spelling) {
    return peek().is(spelling);
  }

  /** Takes the word or symbol if it is next. */
  public boolean accept(String spelling) {
    boolean found = at(spelling);
    if (found) {
      position++;
    }
    return found;
  }

  /** Whether these words or symbols are next, in this order. */
  public boolean at(String... spellings) {
    for (int ahead = 0; ahead < spellings.length; ahead++) {
      if (!peek(ahead).is(spellings[ahead])) {
        return false;
      }
    }
    return true;
  }

  /** Takes several words or symbols if all are next. */
  public boolean accept(String... spellings) {
    boolean found = at(spellings);
    if (found) {
      position += spellings.length;
    }
    return found;
  }

  /** One item or more, with a separator between each two. */
  public <T> List<T> separated(String separator, Supplier<T> item) {
    var items = new ArrayList<T>();
    do {
      items.add(item.get());
    } while (accept(separator));
    return items;
  }

  /** Takes a pair of brackets, and gives the tokens between them. */
  public List<Token> enclosed(String open, String close) {
    Token first = expect(open);
    int start = position;
    for (int level = 1; !atEnd(); ) {
      Token token = next();
      level += token.is(open) ? 1 : token.is(close) ? -1 : 0;
      if (level == 0) {
        return tokens.subList(start, position - 1);
      }
    }
    throw FileCode.UNCLOSED.refusal(
        first.span(), "this `" + open + "` is never closed", "close it with " + close);
  }

  public Token expect(String spelling) {
    if (!at(spelling)) {
      throw expected("`" + spelling + "`");
    }
    return next();
  }

  /** Takes a token of a kind; {@code what} names it for the user, as in "a register's name". */
  public Token expect(Kind kind, String what) {
    if (!at(kind)) {
      throw expected(what);
    }
    return next();
  }

  /** The refusal to throw when {@code what} should be next but is not. */
  public Refusal expected(String what) {
    return new Refusal(
        Diagnostic.at(
            FileCode.SYNTAX, peek().span(), "expected " + what + ", found " + peek().describe()));
  }

  /** From {@code first} to the last token taken. */
  public Span since(Token first) {
    return first.span().to(previous().span());
  }

  public int position() {
    return position;
  }

  public void rewind(int earlier) {
    position = earlier;
  }

  /**
   * Goes one level deeper, refusing input that would overflow the stack of this or a later stage.
   * Pair it with {@link #leave}; recovery resets the depth.
   */
  public void enter() {
    if (++depth > MAX_DEPTH) {
      throw FileCode.TOO_DEEP.refusal(
          peek().span(),
          "nesting is over " + MAX_DEPTH + " levels deep",
          "name the inner parts and refer to them");
    }
  }

  public void leave() {
    depth--;
  }

  /**
   * Parses one item. If that fails, records why, and skips to a token where {@code resumes} holds,
   * having moved on by at least one.
   *
   * @return whether the item was parsed
   */
  public boolean recovering(Runnable item, Predicate<Token> resumes) {
    int start = position;
    int outerDepth = depth;
    try {
      item.run();
      return true;
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      depth = outerDepth;
      while (!atEnd() && (position == start || !resumes.test(peek()))) {
        position++;
      }
      return false;
    }
  }
}
