package dev.opwright.testing.guest;

import dev.opwright.diagnostics.Code;

/** Findings about the tests in a source. A failed assertion has the assembler's code. */
public enum GuestCode implements Code {
  RUNAWAY("E8101", "A test does not reach its end within the limit of steps."),
  STOPPED("E8102", "A test faults, waits for ever or exits before its end."),
  NO_TESTS("E8103", "There is no test to run.");

  private final String id;
  private final String summary;

  GuestCode(String id, String summary) {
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
