package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects mistakes. One in a macro is reported for its first call only. */
public final class Findings {
  /** Ends work that depends on something whose mistake is already reported. */
  public static final class AlreadyReported extends RuntimeException {
    public AlreadyReported() {
      super(null, null, false, false);
    }
  }

  private final Diagnostics into;
  private final Set<List<Object>> seen = new HashSet<>();
  private final Map<String, Span> skipped = new LinkedHashMap<>();

  public Findings(Diagnostics into) {
    this.into = into;
  }

  /** {@code what} names the construct. */
  public static Refusal unsupported(Span span, String what, String help) {
    return IsaCode.UNSUPPORTED.refusal(span, what + " is not supported", help);
  }

  public static Refusal twice(Span span, String what, Span first) {
    return new Refusal(
        Diagnostic.at(IsaCode.DUPLICATE, span, what + " twice")
            .with(first, "first here")
            .withHelp("keep one of them"));
  }

  public void add(Diagnostic finding) {
    if (!(finding instanceof Diagnostic.AtPlace placed)
        || seen.add(List.of(placed.span().toString(), finding.message()))) {
      into.add(finding);
    }
  }

  public void add(Refusal refusal) {
    refusal.findings().forEach(this::add);
  }

  public boolean hasErrors() {
    return into.hasErrors();
  }

  /** Does some work, recording why if it fails. */
  public void attempt(Runnable work) {
    try {
      work.run();
    } catch (Refusal refusal) {
      add(refusal);
    } catch (AlreadyReported _) {
      // Nothing more to say.
    }
  }

  /** Lists something for the one note about what plays no role. */
  public void skip(Span span, String what) {
    skipped.putIfAbsent(what, span);
  }

  public void noteSkipped() {
    Diagnostic.AtPlace note = null;
    for (var part : skipped.entrySet()) {
      note =
          note == null
              ? Diagnostic.at(IsaCode.SKIPPED, part.getValue(), "skipped: " + part.getKey())
              : note.with(part.getValue(), "also skipped: " + part.getKey());
    }
    if (note != null) {
      into.add(note);
    }
  }
}
