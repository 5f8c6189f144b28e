package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. Names of types and modules are expressions too until checked. */
public sealed interface Expression {
  Span span();

  record WholeLiteral(BigInteger value, Span span) implements Expression {}

  record CharLiteral(int code, Span span) implements Expression {}

  record RealLiteral(double value, Span span) implements Expression {}

  /** A string, with one character for each byte. */
  record TextLiteral(String bytes, Span span) implements Expression {}

  record Identifier(String text, Span span) implements Expression {}

  /** A field of a record, or a name that a module exports. */
  record Select(Expression of, Name name, Span span) implements Expression {}

  record Subscript(Expression of, Expression index, Span span) implements Expression {}

  record Dereference(Expression of, Span span) implements Expression {}

  record Call(Expression callee, List<Expression> arguments, Span span) implements Expression {}

  record Not(Expression operand, Span span) implements Expression {}

  record Signed(boolean negative, Expression operand, Span span) implements Expression {}

  record Infix(Operator operator, Expression left, Expression right, Span span)
      implements Expression {}

  /** A set, array or record constructor. */
  record Braces(@Nullable Expression type, List<Element> elements, Span span)
      implements Expression {}

  /** {@code first}, {@code first..last} or {@code first BY times}; also a CASE label. */
  record Element(Expression first, @Nullable Expression last, @Nullable Expression times) {}
}
