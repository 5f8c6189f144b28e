package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it is written. {@code at} is its operator, or else its first token. */
public sealed interface Expression extends Initial {
  record Name(Token at) implements Expression {}

  /** A number or a character. */
  record Literal(Token at) implements Expression {}

  record Strings(Token at, List<Token> parts) implements Expression {}

  record Parenthesized(Token at, Expression inner) implements Expression {}

  record Prefix(Token at, Expression operand) implements Expression {}

  record Postfix(Token at, Expression operand) implements Expression {}

  /** Also a comma, or an index in brackets. */
  record Infix(Token at, Expression left, Expression right) implements Expression {}

  record Assignment(Token at, Expression target, Expression value) implements Expression {}

  /** In GNU C, {@code a ?: b} has no middle. */
  record Conditional(Token at, Expression test, @Nullable Expression yes, Expression no)
      implements Expression {}

  record Cast(Token at, TypeName type, Expression operand) implements Expression {}

  /** {@code sizeof} or {@code _Alignof}. */
  record Measure(Token at, TypeOrExpression operand) implements Expression {}

  record Call(Token at, Expression callee, List<Expression> arguments) implements Expression {}

  record Member(Token at, Expression base, Token name) implements Expression {}

  record CompoundLiteral(Token at, TypeName type, Initial.Braces contents) implements Expression {}

  /** GNU C's {@code ({ ... })}. */
  record Braced(Token at, Statement.Compound body) implements Expression {}

  /** GNU C's {@code &&label}. */
  record LabelAddress(Token at) implements Expression {}

  record Generic(Token at, TypeOrExpression control, List<Association> choices)
      implements Expression {}

  /** One choice of a {@code _Generic}; the default has no type. */
  record Association(Token at, @Nullable TypeName type, Expression value) {}

  record VaArg(Token at, Expression list, TypeName type) implements Expression {}

  record OffsetOf(Token at, TypeName type, List<Initial.Designator> path) implements Expression {}

  record TypesCompatible(Token at, TypeName left, TypeName right) implements Expression {}

  /** The same without the parentheses around it. */
  default Expression bare() {
    return this instanceof Parenthesized outer ? outer.inner().bare() : this;
  }
}
