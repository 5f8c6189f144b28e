package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import java.util.function.Supplier;

/** Counts work and depth against limits, so that no description can hang or overflow the reader. */
public final class Budget {
  /** Ends all work. */
  public static final class Spent extends RuntimeException {
    private final Diagnostic finding;

    Spent(Diagnostic finding) {
      super(null, null, false, false);
      this.finding = finding;
    }

    public Diagnostic finding() {
      return finding;
    }
  }

  private final String subject;
  private final int maxSteps;
  private final int maxDepth;
  private long steps;
  private int depth;

  /** {@code subject} names what is counted, in the plural. */
  public Budget(String subject, int maxSteps, int maxDepth) {
    this.subject = subject;
    this.maxSteps = maxSteps;
    this.maxDepth = maxDepth;
  }

  public void spend(Span span, long cost) {
    steps += cost;
    if (steps > maxSteps) {
      throw spent(span, "written out, %s take over %s steps".formatted(subject, maxSteps));
    }
  }

  /** Does some work one level deeper. */
  public <T> T nested(Span span, Supplier<T> work) {
    spend(span, 1);
    if (depth == maxDepth) {
      throw spent(span, "%s nest over %s deep".formatted(subject, maxDepth));
    }
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
    }
  }

  public boolean atTop() {
    return depth == 0;
  }

  private static Spent spent(Span span, String message) {
    return new Spent(
        IsaCode.TOO_COMPLEX.at(
            span, message, "see that nothing here calls itself, or make it smaller"));
  }
}
