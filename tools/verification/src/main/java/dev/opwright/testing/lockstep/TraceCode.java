package dev.opwright.testing.lockstep;

import dev.opwright.diagnostics.Code;

/** Findings about a core's traces. */
public enum TraceCode implements Code {
  MALFORMED("E8701", "A trace is damaged, cut short, or not in the form that `compare` reads.");

  private final String id;
  private final String summary;

  TraceCode(String id, String summary) {
    this.id = id;
    this.summary = summary;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String summary() {
    return summary;
  }
}
