package dev.opwright.testing.guest;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import java.util.List;

/** How one test went. It has passed if it has no failures. */
public record TestResult(
    String name, Span span, List<Diagnostic> failures, long cycles, long nanos, String output) {
  public TestResult {
    failures = List.copyOf(failures);
  }

  public boolean passed() {
    return failures.isEmpty();
  }
}
