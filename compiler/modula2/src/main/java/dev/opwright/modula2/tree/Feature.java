package dev.opwright.modula2.tree;

import dev.opwright.diagnostics.Span;

/** Parts of the language that are recognised but cannot be lowered. */
public enum Feature {
  COROUTINES("coroutines are"),
  COMPLEX_NUMBERS("complex numbers are"),
  DYNAMIC_FINALLY("FINALLY in a module inside a procedure is"),
  FOREIGN_STRUCTURE("passing a record or a large set to C by value is");

  private final String subject;

  Feature(String subject) {
    this.subject = subject;
  }

  /** Its name and a verb, to start a sentence. */
  public String subject() {
    return subject;
  }

  /** One place that needs a feature. */
  public record Use(Feature feature, Span span) {}
}
