package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.modula2.codes.Modula2Code;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses names and expressions. */
final class ExpressionParser {
  private static final int MAX_CHAIN = 10_000;
  private static final int MAX_DIGITS = 400;
  private static final Set<String> RESERVED =
      Set.of(
          ("AND ARRAY BEGIN BY CASE CONST DEFINITION DIV DO ELSE ELSIF END EXIT EXPORT FOR FROM IF"
               + " IMPLEMENTATION IMPORT IN LOOP MOD MODULE NOT OF OR POINTER PROCEDURE QUALIFIED"
               + " RECORD REPEAT RETURN SET THEN TO TYPE UNTIL VAR WHILE WITH")
              .split(" "));
  private static final Set<String> RESERVED_BY_ISO =
      Set.of("EXCEPT", "FINALLY", "FORWARD", "PACKEDSET", "REM", "RETRY");

  private final Tokens tokens;
  private final Diagnostics findings;
  private final boolean iso;

  ExpressionParser(Tokens tokens, Diagnostics findings, boolean iso) {
    this.tokens = tokens;
    this.findings = findings;
    this.iso = iso;
  }

  boolean atName() {
    String text = tokens.peek().text();
    return tokens.at(Token.Kind.WORD)
        && !RESERVED.contains(text)
        && !(iso && RESERVED_BY_ISO.contains(text));
  }

  Name name() {
    if (!atName()) {
      throw tokens.expected("a name");
    }
    Token token = tokens.next();
    return new Name(token.text(), token.span());
  }

  List<Name> names() {
    var names = new ArrayList<Name>();
    do {
      names.add(name());
    } while (tokens.accept(","));
    return names;
  }

  Expression qualifiedName() {
    Name first = name();
    Expression result = new Expression.Identifier(first.text(), first.span());
    for (int count = 0; tokens.accept("."); count++) {
      limitChain(count);
      Name next = name();
      result = new Expression.Select(result, next, first.span().to(next.span()));
    }
    return result;
  }

  Expression expression() {
    tokens.enter();
    Expression result = chain(0);
    tokens.leave();
    return result;
  }

  private Expression chain(int precedence) {
    Token first = tokens.peek();
    // A leading sign applies to the whole term: -31 DIV 10 is -(31 DIV 10).
    boolean signed = precedence == 1 && (tokens.accept("-") || tokens.accept("+"));
    Expression left = operand(precedence);
    if (signed) {
      left = new Expression.Signed(first.is("-"), left, tokens.since(first));
    }
    for (int count = 0; ; count++) {
      Operator operator =
          tokens.at(Token.Kind.STRING) ? null : Operator.spelled(tokens.peek().text());
      if (operator == null
          || operator.precedence() != precedence
          || (precedence == 0 && count > 0)
          || declaresRem()) {
        return left;
      }
      limitChain(count);
      tokens.next();
      left = new Expression.Infix(operator, left, operand(precedence), tokens.since(first));
    }
  }

  private boolean declaresRem() {
    return tokens.at("REM") && tokens.peek(1).is(":=");
  }

  private Expression operand(int precedence) {
    return precedence == 2 ? factor() : chain(precedence + 1);
  }

  private void limitChain(int count) {
    if (count >= MAX_CHAIN) {
      throw FileCode.TOO_DEEP.refusal(
          tokens.peek().span(),
          "over " + MAX_CHAIN + " operations in a row",
          "split the expression");
    }
  }

  private Expression factor() {
    Token first = tokens.peek();
    if (tokens.at(Token.Kind.NUMBER)) {
      return number(tokens.next());
    }
    if (tokens.at(Token.Kind.STRING)) {
      return new Expression.TextLiteral(tokens.next().text(), first.span());
    }
    if (tokens.accept("(")) {
      Expression inner = expression();
      tokens.expect(")");
      return inner;
    }
    if (tokens.accept("NOT") || tokens.accept("~") || tokens.accept("-")) {
      tokens.enter();
      Expression operand = factor();
      tokens.leave();
      return first.is("-")
          ? new Expression.Signed(true, operand, tokens.since(first))
          : new Expression.Not(operand, tokens.since(first));
    }
    if (tokens.at("{")) {
      return braces(null, first);
    }
    if (!atName()) {
      throw tokens.expected("an expression");
    }
    return designator();
  }

  /** A name with its selectors, calls and constructor braces. */
  Expression designator() {
    Token first = tokens.peek();
    Name name = name();
    Expression result = new Expression.Identifier(name.text(), name.span());
    for (int count = 0; ; count++) {
      limitChain(count);
      if (tokens.accept(".")) {
        result = new Expression.Select(result, name(), tokens.since(first));
      } else if (tokens.accept("^") || tokens.accept("@")) {
        result = new Expression.Dereference(result, tokens.since(first));
      } else if (tokens.accept("[")) {
        List<Expression> indices = expressions();
        tokens.expect("]");
        for (Expression index : indices) {
          limitChain(count++);
          result = new Expression.Subscript(result, index, tokens.since(first));
        }
      } else if (tokens.accept("(")) {
        List<Expression> arguments = tokens.at(")") ? List.of() : expressions();
        tokens.expect(")");
        result = new Expression.Call(result, arguments, tokens.since(first));
      } else if (tokens.at("{")) {
        result = braces(result, first);
      } else {
        return result;
      }
    }
  }

  private List<Expression> expressions() {
    var all = new ArrayList<Expression>();
    do {
      all.add(expression());
    } while (tokens.accept(","));
    return all;
  }

  private Expression braces(@Nullable Expression type, Token first) {
    tokens.expect("{");
    var elements = new ArrayList<Expression.Element>();
    if (!tokens.at("}")) {
      do {
        Expression.Element range = range();
        elements.add(
            range.last() == null && tokens.accept("BY")
                ? new Expression.Element(range.first(), null, expression())
                : range);
      } while (tokens.accept(","));
    }
    tokens.expect("}");
    return new Expression.Braces(type, elements, tokens.since(first));
  }

  /** CASE labels and their colon. */
  List<Expression.Element> labels() {
    var labels = new ArrayList<Expression.Element>();
    do {
      labels.add(range());
    } while (tokens.accept(","));
    tokens.expect(":");
    return labels;
  }

  boolean acceptBar() {
    return tokens.accept("|") || tokens.accept("!");
  }

  /** Whether an alternative of a CASE is empty. */
  boolean atEndOfAlternative() {
    return tokens.at("|") || tokens.at("!") || tokens.at("ELSE") || tokens.at("END");
  }

  private Expression.Element range() {
    Expression first = expression();
    return new Expression.Element(first, tokens.accept("..") ? expression() : null, null);
  }

  private Expression number(Token token) {
    String text = token.text();
    if (text.length() > MAX_DIGITS) {
      return badNumber(token, "has too many digits");
    }
    String digits = text.substring(0, text.length() - 1);
    try {
      if (text.indexOf('.') >= 0) {
        double value = Double.parseDouble(text);
        return Double.isInfinite(value)
            ? badNumber(token, "is too large for a real number")
            : new Expression.RealLiteral(value, token.span());
      }
      char suffix = text.charAt(text.length() - 1);
      BigInteger value =
          switch (suffix) {
            case 'H' -> new BigInteger(digits, 16);
            case 'B', 'C' -> new BigInteger(digits, 8);
            default -> new BigInteger(text);
          };
      if (value.bitLength() > (suffix == 'C' ? 8 : 64)) {
        return badNumber(
            token, suffix == 'C' ? "is past the last character, 377C" : "needs more than 64 bits");
      }
      return suffix == 'C'
          ? new Expression.CharLiteral(value.intValue(), token.span())
          : new Expression.WholeLiteral(value, token.span());
    } catch (NumberFormatException _) {
      return badNumber(token, "is not a number such as 12, 0FFH, 17B, 101C or 1.5E3");
    }
  }

  private Expression badNumber(Token token, String why) {
    findings.add(Diagnostic.at(Modula2Code.BAD_NUMBER, token.span(), token.describe() + " " + why));
    return new Expression.WholeLiteral(BigInteger.ZERO, token.span());
  }
}
