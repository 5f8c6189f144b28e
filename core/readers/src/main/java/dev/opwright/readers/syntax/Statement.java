package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a behaviour. */
public sealed interface Statement {
  /** Statements with a scope of their own. */
  record Block(Span span, List<Statement> statements) implements Statement {}

  record Let(Term.Name name, @Nullable Term type, Term value, boolean mutable)
      implements Statement {}

  /**
   * An assignment.
   *
   * @param operator the operator before the equals sign, if any
   */
  record Assign(Term target, @Nullable String operator, Term value, boolean delayed)
      implements Statement {}

  record Evaluate(Term.Call call) implements Statement {}

  record If(Term condition, Block then, @Nullable Block otherwise) implements Statement {}

  /** Unrolled when the description is read. */
  record For(List<Term.Name> names, Term over, Block body) implements Statement {}

  record Return(Span span, @Nullable Term value) implements Statement {}

  record Cycles(Term count) implements Statement {}

  /** A statement that takes no values: a trap, or a change to how execution goes on. */
  record Plain(Stmt stmt) implements Statement {}
}
