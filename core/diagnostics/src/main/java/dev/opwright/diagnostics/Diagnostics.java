package dev.opwright.diagnostics;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects findings so that the work can go on. A repeated finding is kept once. */
public final class Diagnostics {
  /** The most errors that are kept, and likewise the most other findings. */
  public static final int MAX_KEPT = 1000;

  private final Set<Diagnostic> kept = new LinkedHashSet<>();
  private int errors;
  private int others;

  public void add(Diagnostic finding) {
    if (kept.contains(finding)) {
      return;
    }
    int count = finding.severity() == Severity.ERROR ? ++errors : ++others;
    if (count <= MAX_KEPT) {
      kept.add(finding);
    }
  }

  public void addAll(Iterable<? extends Diagnostic> findings) {
    for (Diagnostic finding : findings) {
      add(finding);
    }
  }

  public boolean hasErrors() {
    return errors > 0;
  }

  public int errorCount() {
    return errors;
  }

  /**
   * The findings as they are shown: those about the build, then errors by file and place, then
   * warnings and notes in the order they were raised.
   */
  public List<Diagnostic> sorted() {
    var all = new ArrayList<Diagnostic>();
    var placedErrors = new ArrayList<Diagnostic.AtPlace>();
    var rest = new ArrayList<Diagnostic>();
    for (Diagnostic finding : kept) {
      if (!(finding instanceof Diagnostic.AtPlace placed)) {
        all.add(finding);
      } else if (placed.severity() == Severity.ERROR) {
        placedErrors.add(placed);
      } else {
        rest.add(placed);
      }
    }
    if (placedErrors.size() > 1) {
      placedErrors.sort(
          Comparator.comparing((Diagnostic.AtPlace error) -> error.span().source().name())
              .thenComparingInt(error -> error.span().start()));
    }
    all.addAll(placedErrors);
    all.addAll(rest);
    int dropped = errors + others - kept.size();
    if (dropped > 0) {
      all.add(Diagnostic.ofBuild(FileCode.TOO_MANY_FINDINGS, dropped + " more findings left out"));
    }
    return List.copyOf(all);
  }
}
