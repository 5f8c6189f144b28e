package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects a description's mistakes. Each ends the smallest piece of work around it. */
final class Mistakes {
  /** The most terms that are evaluated, loops and functions written out. */
  private static final int MAX_STEPS = 5_000_000;

  /** Ends work that depends on something whose mistake is already reported. */
  static final class AlreadyReported extends RuntimeException {
    AlreadyReported() {
      super(null, null, false, false);
    }
  }

  /** Ends all work. */
  static final class Exhausted extends RuntimeException {
    Exhausted() {
      super(null, null, false, false);
    }
  }

  final Diagnostics findings;
  private int steps;

  Mistakes(Diagnostics findings) {
    this.findings = findings;
  }

  void report(Span span, IsaCode code, String message, String help) {
    findings.add(code.at(span, message, help));
  }

  /** The result of some work, or null after recording why it failed. */
  <T> @Nullable T attempt(Supplier<T> work) {
    try {
      return work.get();
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    } catch (AlreadyReported _) {
      return null;
    }
  }

  /** Whether some work succeeded. */
  boolean succeeds(Runnable work) {
    return attempt(
            () -> {
              work.run();
              return true;
            })
        != null;
  }

  /** Counts work against the limit. */
  void spend(Span span, int cost) {
    steps += cost;
    if (steps > MAX_STEPS) {
      findings.add(
          IsaCode.TOO_COMPLEX.at(
              span,
              "written out, the description takes over " + MAX_STEPS + " steps",
              "use shorter loops, fewer nested calls, or operands in place of loops"));
      throw new Exhausted();
    }
  }
}
