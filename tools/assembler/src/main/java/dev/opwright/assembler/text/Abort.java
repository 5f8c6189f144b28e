package dev.opwright.assembler.text;

import dev.opwright.diagnostics.Diagnostic;

/** Ends the reading of a source: past a limit, going on would only repeat the finding. */
public final class Abort extends RuntimeException {
  private final transient Diagnostic finding;

  public Abort(Diagnostic finding) {
    super(null, null, false, false);
    this.finding = finding;
  }

  public Diagnostic finding() {
    return finding;
  }
}
