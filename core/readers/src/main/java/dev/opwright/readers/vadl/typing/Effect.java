package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import java.util.List;

/** What an instruction does. Every value in it is one of the state before the instruction. */
public sealed interface Effect {
  record Write(Span span, Store.Part target, Expr value) implements Effect {}

  record When(Span span, Expr condition, List<Effect> then, List<Effect> otherwise)
      implements Effect {}

  /** Ends the instruction, after an exception. */
  record Stop() implements Effect {}
}
