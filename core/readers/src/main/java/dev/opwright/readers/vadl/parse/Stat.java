package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Span;
import java.util.List;

/** A statement. */
public sealed interface Stat {
  Span span();

  record Block(Span span, List<Stat> statements) implements Stat {}

  record Let(Span span, List<Ex.Name> names, Ex value, Stat body) implements Stat {}

  record If(Span span, Ex condition, Stat then, Stat otherwise) implements Stat {}

  record Match(Span span, Ex subject, List<Ex.Arm<Stat>> arms) implements Stat {}

  record Forall(Span span, List<Ex.Index> indices, Stat body) implements Stat {}

  record Assign(Span span, Ex target, Ex value) implements Stat {}

  record Raise(Span span, Stat body) implements Stat {}

  record Lock(Span span, Ex place, Stat body) implements Stat {}

  /** The call of an exception. */
  record Invoke(Span span, Ex call) implements Stat {}

  /** A line of a pseudo-instruction. */
  record Emit(Span span, Ex.Name instruction, List<Ex.Binding> fields) implements Stat {}
}
