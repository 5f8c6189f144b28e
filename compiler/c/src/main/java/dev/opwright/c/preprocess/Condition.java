package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.diagnostics.FileCode;
import java.util.List;
import java.util.Set;

/** Evaluates the expression of an #if, in 64 bits. */
final class Condition {
  static final Set<String> OPERATORS =
      Set.of(
          "__has_include",
          "__has_include_next",
          "__has_embed",
          "__has_attribute",
          "__has_c_attribute",
          "__has_builtin");

  private static final int MAX_DEPTH = 1000;

  private record Number(long value, boolean unsigned) {
    static Number of(boolean truth) {
      return new Number(truth ? 1 : 0, false);
    }
  }

  private final Reporter reporter;
  private final Literals literals;
  private final LineCursor line;
  private boolean failed;
  private int depth;

  private Condition(LineCursor line, Literals literals, Reporter reporter) {
    this.line = line;
    this.literals = literals;
    this.reporter = reporter;
  }

  /** Takes tokens in which macros and {@code defined} have been replaced. Zero after an error. */
  static long evaluate(List<Token> tokens, Token directive, Literals literals, Reporter reporter) {
    var condition = new Condition(new LineCursor(tokens, 0, directive), literals, reporter);
    Number result = condition.comma(true);
    if (!condition.line.atEnd()) {
      condition.expected("an operator");
    }
    return condition.failed ? 0 : result.value();
  }

  private Number expected(String what) {
    return fail(line.peek(), "expected " + what + ", found " + line.peek().quoted());
  }

  private Number fail(Token at, String message) {
    if (!failed) {
      reporter.error(CCode.BAD_DIRECTIVE, at, message);
    }
    failed = true;
    return Number.of(false);
  }

  /** Where {@code live} is false, the value is not used, and may divide by zero. */
  private Number comma(boolean live) {
    Number value = conditional(live);
    while (line.accept(Kind.COMMA)) {
      value = conditional(live);
    }
    return value;
  }

  private Number conditional(boolean live) {
    Number test = binary(1, live);
    if (!line.accept(Kind.QUESTION)) {
      return test;
    }
    descend();
    Number yes = comma(live && test.value() != 0);
    Number no = line.accept(Kind.COLON) ? conditional(live && test.value() == 0) : expected("`:`");
    depth--;
    return new Number((test.value() != 0 ? yes : no).value(), yes.unsigned() || no.unsigned());
  }

  private void descend() {
    if (++depth > MAX_DEPTH) {
      throw reporter.fatal(
          FileCode.TOO_DEEP,
          line.peek(),
          "this condition is nested over " + MAX_DEPTH + " deep",
          null);
    }
  }

  private Number binary(int least, boolean live) {
    Number left = unary(live);
    while (line.peek().kind().precedence() >= least) {
      Token operator = line.next();
      boolean decided =
          operator.is(Kind.AND) ? left.value() == 0 : operator.is(Kind.OR) && left.value() != 0;
      left =
          apply(operator, left, binary(operator.kind().precedence() + 1, live && !decided), live);
    }
    return left;
  }

  private Number apply(Token operator, Number left, Number right, boolean live) {
    long a = left.value();
    long b = right.value();
    boolean unsigned = left.unsigned() || right.unsigned();
    int order = unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b);
    if (b == 0 && (operator.is(Kind.SLASH) || operator.is(Kind.PERCENT))) {
      return live ? fail(operator, "division by zero") : new Number(0, unsigned);
    }
    return switch (operator.kind()) {
      case OR -> Number.of(a != 0 || b != 0);
      case AND -> Number.of(a != 0 && b != 0);
      case EQUAL -> Number.of(order == 0);
      case NOT_EQUAL -> Number.of(order != 0);
      case LESS -> Number.of(order < 0);
      case GREATER -> Number.of(order > 0);
      case LESS_EQUAL -> Number.of(order <= 0);
      case GREATER_EQUAL -> Number.of(order >= 0);
      case SHIFT_LEFT, SHIFT_RIGHT -> shift(left, right, operator.is(Kind.SHIFT_LEFT));
      case BAR -> new Number(a | b, unsigned);
      case CARET -> new Number(a ^ b, unsigned);
      case AMPERSAND -> new Number(a & b, unsigned);
      case PLUS -> new Number(a + b, unsigned);
      case MINUS -> new Number(a - b, unsigned);
      case STAR -> new Number(a * b, unsigned);
      case SLASH -> new Number(unsigned ? Long.divideUnsigned(a, b) : a / b, unsigned);
      default -> new Number(unsigned ? Long.remainderUnsigned(a, b) : a % b, unsigned);
    };
  }

  /** As in gcc, a negative count shifts the other way. */
  private static Number shift(Number left, Number right, boolean up) {
    boolean reversed = !right.unsigned() && right.value() < 0;
    long count = reversed ? -right.value() : right.value();
    long a = left.value();
    boolean all = count < 0 || count > 63;
    long down = left.unsigned() ? (all ? 0 : a >>> count) : a >> (all ? 63 : count);
    return new Number(up == reversed ? down : all ? 0 : a << count, left.unsigned());
  }

  private Number unary(boolean live) {
    descend();
    Number value = operand(live);
    depth--;
    return value;
  }

  private Number operand(boolean live) {
    Token token = line.peek();
    if (token.kind().isWord()) {
      line.next();
      if (line.peek().is(Kind.LEFT_PAREN)) {
        return fail(token, token.quoted() + " is not a macro");
      }
      if (live && !token.is("true") && !token.is("false")) {
        reporter.warn(Warning.UNDEF, token, token.quoted() + " is not defined, and counts as 0");
      }
      return Number.of(token.is("true"));
    }
    return switch (token.kind()) {
      case NUMBER -> {
        Literals.Whole whole = literals.whole(line.next());
        failed |= whole == null;
        yield whole == null
            ? Number.of(false)
            : new Number(whole.value(), whole.unsigned() || whole.value() < 0);
      }
      case CHARACTER ->
          new Number(literals.character(line.next()), Literals.prefix(token).equalsIgnoreCase("u"));
      case LEFT_PAREN -> {
        line.next();
        Number inner = comma(live);
        yield line.accept(Kind.RIGHT_PAREN) ? inner : expected("`)`");
      }
      case PLUS, MINUS, TILDE, NOT -> {
        line.next();
        Number inner = unary(live);
        long a = inner.value();
        yield token.is(Kind.NOT)
            ? Number.of(a == 0)
            : new Number(
                token.is(Kind.PLUS) ? a : token.is(Kind.MINUS) ? -a : ~a, inner.unsigned());
      }
      default -> expected("a number");
    };
  }
}
