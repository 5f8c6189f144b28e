package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Types, lists and functions are terms too. */
public sealed interface Term {
  Span span();

  /**
   * A number.
   *
   * @param spelling as written, without separators: among bits, its digits give its width
   */
  record Number(Span span, BigInteger value, String spelling) implements Term {}

  record Text(Span span, String text) implements Term {}

  record Name(Span span, String text) implements Term {}

  record Unary(Span span, String operator, Term of) implements Term {}

  record Binary(Span span, String operator, Term left, Term right) implements Term {}

  record Conditional(Span span, Term condition, Term then, Term otherwise) implements Term {}

  record Call(Span span, Term callee, List<Term> arguments) implements Term {}

  /** An element, a bit, a range of bits, or memory; {@code size} is a type or a count of cells. */
  record Index(Span span, Term of, Term index, @Nullable Term size) implements Term {}

  /** Both ends are included. */
  record Range(Span span, Term first, Term last) implements Term {}

  record Member(Span span, Term of, Name member) implements Term {}

  /** A list or a tuple. */
  record Items(Span span, List<Term> items) implements Term {}

  /** A type that a reader has worked out. */
  record Typed(Span span, Type type) implements Term {}

  /** A formula that a reader has typed. Its field {@code n} stands for input {@code n}. */
  record Computed(Span span, Expr formula, Type type, List<Term> inputs) implements Term {}

  /** Evaluates {@code value} once, under a name. */
  record Let(Span span, Name name, Term value, Term body) implements Term {}
}
