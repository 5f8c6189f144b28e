package dev.opwright.c.syntax;

/** The operand of {@code sizeof} and its like. */
public sealed interface TypeOrExpression permits TypeName, TypeOrExpression.Of {
  record Of(Expression expression) implements TypeOrExpression {}
}
