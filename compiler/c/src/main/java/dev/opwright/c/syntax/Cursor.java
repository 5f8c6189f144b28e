package dev.opwright.c.syntax;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.FileCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The parser's place among the tokens, its limits, and its recovery from mistakes. */
final class Cursor {
  static final int MAX_NESTING = 1000;

  /** For what nests in the tree though not to the eye: operators in a row, and {@code else if}. */
  static final int MAX_CHAIN = 100_000;

  /** Abandons a statement or a declaration whose mistake has been reported. */
  static final class Abandon extends RuntimeException {
    Abandon() {
      super(null, null, false, false);
    }
  }

  /** How deep the parser was at the start of a statement or a declaration. */
  record Checkpoint(
      Token first, int braces, int parentheses, int nesting, int chain, int scopes, long taken) {}

  final Reporter reporter;

  /** For each ordinary name, whether it is a type. */
  final Scopes<Boolean> names = new Scopes<>();

  /** Whether text has been skipped after a mistake. */
  boolean hasSkipped;

  private final Supplier<Token> source;
  private final List<Token> ahead = new ArrayList<>();
  private Token current;
  private Token previous;
  private long taken;
  private int braces;
  private int parentheses;
  private int nesting;
  private int chain;

  Cursor(Supplier<Token> source, Reporter reporter) {
    this.source = source;
    this.reporter = reporter;
    this.current = source.get();
    this.previous = current;
  }

  Token peek() {
    return current;
  }

  Token peek(int distance) {
    while (ahead.size() < distance) {
      ahead.add(source.get());
    }
    return ahead.get(distance - 1);
  }

  boolean at(Kind kind) {
    return current.is(kind);
  }

  Token next() {
    previous = current;
    current = ahead.isEmpty() ? source.get() : ahead.removeFirst();
    taken++;
    switch (previous.kind()) {
      case LEFT_BRACE -> braces++;
      case RIGHT_BRACE -> braces--;
      case LEFT_PAREN -> parentheses++;
      case RIGHT_PAREN -> parentheses--;
      default -> {}
    }
    return previous;
  }

  boolean accept(Kind kind) {
    boolean found = at(kind);
    if (found) {
      next();
    }
    return found;
  }

  Token expect(Kind kind) {
    if (at(kind)) {
      return next();
    }
    String what =
        kind == Kind.NAME
            ? "a name"
            : kind == Kind.STRING ? "a string" : "`" + kind.spellings().getFirst() + "`";
    if (kind == Kind.SEMICOLON && startsLine() && !at(Kind.STRAY) && !at(Kind.UNSUPPORTED)) {
      reporter.error(FileCode.SYNTAX, previous.after(), "expected `;` before " + current.quoted());
      return previous;
    }
    throw expected(what);
  }

  private boolean startsLine() {
    return current.line() != previous.line() || at(Kind.END);
  }

  /** Strings that stand side by side. */
  List<Token> strings() {
    var parts = new ArrayList<Token>(1);
    do {
      parts.add(expect(Kind.STRING));
    } while (at(Kind.STRING));
    return parts;
  }

  Abandon expected(String what) {
    if (at(Kind.UNSUPPORTED)) {
      boolean complex = current.text().matches("(?i).*(complex|imag|real).*");
      return fail(
          CCode.UNSUPPORTED,
          current,
          complex ? "complex numbers are not supported" : current.quoted() + " is not supported");
    }
    if (at(Kind.STRAY)) {
      int point =
          current
              .text()
              .codePointAt(current.text().offsetByCodePoints(current.text().length(), -1));
      return point == '"' || point == '\''
          ? fail(FileCode.UNCLOSED, current, "this quote is not closed on its line")
          : fail(
              FileCode.STRAY_CHARACTER,
              current,
              "%s (U+%04X) has no meaning in C".formatted(current.quoted(), point));
    }
    // After an earlier mistake, braces that do not match at the end are probably its doing.
    return at(Kind.END) && reporter.errorCount() > 0
        ? new Abandon()
        : fail(FileCode.SYNTAX, current, "expected " + what + ", found " + current.quoted());
  }

  Abandon fail(Code code, Token at, String message) {
    reporter.error(code, at, message);
    return new Abandon();
  }

  void enter() {
    if (++nesting > MAX_NESTING) {
      throw reporter.fatal(
          FileCode.TOO_DEEP, current, "the program is nested over " + MAX_NESTING + " deep", null);
    }
  }

  void leave() {
    nesting--;
  }

  /** Counts one more link of a chain. */
  void link() {
    if (++chain > MAX_CHAIN) {
      throw reporter.fatal(
          FileCode.TOO_DEEP,
          current,
          "over 100,000 operators or `else` branches follow one another",
          null);
    }
  }

  void unlink(int links) {
    chain -= links;
  }

  Checkpoint checkpoint() {
    return new Checkpoint(current, braces, parentheses, nesting, chain, names.depth(), taken);
  }

  /** Skips the rest of the statement or the declaration that began at a checkpoint. */
  void recover(Checkpoint start) {
    while (!at(Kind.END)
        && !(at(Kind.RIGHT_BRACE) && braces <= start.braces() && taken > start.taken())) {
      Token token = next();
      boolean ends =
          token.is(Kind.SEMICOLON)
              ? parentheses <= start.parentheses() || startsLine() && !start.first().is(Kind.FOR)
              : token.is(Kind.RIGHT_BRACE) && startsLine();
      if (ends && braces <= start.braces() && !at(Kind.ELSE)) {
        break;
      }
    }
    hasSkipped = true;
    braces = start.braces();
    parentheses = start.parentheses();
    nesting = start.nesting();
    chain = start.chain();
    while (names.depth() > start.scopes()) {
      names.close();
    }
  }
}
