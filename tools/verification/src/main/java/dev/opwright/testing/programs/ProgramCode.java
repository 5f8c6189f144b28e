package dev.opwright.testing.programs;

import dev.opwright.diagnostics.Code;

/** Findings about random programs. */
public enum ProgramCode implements Code {
  NO_PROGRAM("E8601", "No random program can be made with these instructions and this memory."),
  NO_FAILURE("E8602", "The command that a program is shrunk with does not tell a failure.");

  private final String id;
  private final String summary;

  ProgramCode(String id, String summary) {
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
