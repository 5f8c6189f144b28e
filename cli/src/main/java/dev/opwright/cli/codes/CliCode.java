package dev.opwright.cli.codes;

import dev.opwright.diagnostics.Code;

/** Findings about the command line and the run as a whole. */
public enum CliCode implements Code {
  MISUSE("E9001", "The command line has an unknown, missing or malformed argument."),
  OUT_OF_MEMORY("E9002", "The job needs more memory than Java was allowed."),
  INTERNAL("E9003", "Opwright itself failed; the input is not to blame.");

  private final String id;
  private final String summary;

  CliCode(String id, String summary) {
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
