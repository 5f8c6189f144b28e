package dev.opwright.modula2.tree;

import dev.opwright.diagnostics.Span;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checked statement. */
public sealed interface Action {
  /** With no span, the value is known to fit. */
  record Assign(Term target, Term value, @Nullable Span span) implements Action {}

  /** Makes a reference stand for a variable, as WITH does on entry. */
  record Bind(Variable reference, Term target) implements Action {}

  record Invoke(Term.Call call) implements Action {}

  /** INCL, or EXCL. */
  record Include(Term set, Term element, boolean include) implements Action {}

  record If(List<Branch> branches, List<Action> otherwise) implements Action {}

  record Branch(Term condition, List<Action> body, Span span) {}

  record Case(Term selector, List<Arm> arms, @Nullable List<Action> otherwise, Span span)
      implements Action {}

  record Arm(List<Interval> labels, List<Action> body) {}

  record While(Term condition, List<Action> body) implements Action {}

  record Repeat(List<Action> body, Term condition, Span until) implements Action {}

  record Loop(List<Action> body) implements Action {}

  /** Runs the body once, then steps the control variable for as long as that stays within last. */
  record Count(Term control, Term last, BigInteger step, List<Action> body) implements Action {}

  /** Says where the statement that follows stands. */
  record At(Span span) implements Action {}

  record Exit() implements Action {}

  record Return(@Nullable Term value) implements Action {}

  /** The body of a local module, which RETURN leaves. */
  record ModuleBody(List<Action> body) implements Action {}

  /** A body with an EXCEPT part. */
  record Guarded(List<Action> body, List<Action> handler) implements Action {}

  record Retry() implements Action {}

  record Halt(Term status) implements Action {}

  record Throw(Span span) implements Action {}
}
