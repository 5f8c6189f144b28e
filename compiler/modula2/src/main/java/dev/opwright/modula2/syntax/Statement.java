package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as written. */
public sealed interface Statement {
  record Assignment(Expression target, Expression value) implements Statement {}

  record Invocation(Expression.Call call) implements Statement {}

  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

  record Branch(Expression condition, List<Statement> body) {}

  record Case(Expression selector, List<Arm> arms, @Nullable List<Statement> otherwise)
      implements Statement {}

  record Arm(List<Expression.Element> labels, List<Statement> body) {}

  record While(Expression condition, List<Statement> body) implements Statement {}

  record Repeat(List<Statement> body, Expression condition) implements Statement {}

  record Loop(List<Statement> body) implements Statement {}

  record For(
      Expression control,
      Expression first,
      Expression last,
      @Nullable Expression step,
      List<Statement> body)
      implements Statement {}

  record With(Expression record, List<Statement> body) implements Statement {}

  record Exit(Span span) implements Statement {}

  record Retry(Span span) implements Statement {}

  record Return(@Nullable Expression value, Span span) implements Statement {}
}
