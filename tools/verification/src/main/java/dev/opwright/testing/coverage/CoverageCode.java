package dev.opwright.testing.coverage;

import dev.opwright.diagnostics.Code;

/** Findings about coverage reports. */
public enum CoverageCode implements Code {
  MALFORMED("E8591", "A file is no whole coverage report."),
  OTHER_DESCRIPTION("E8592", "Coverage reports are of different descriptions.");

  private final String id;
  private final String summary;

  CoverageCode(String id, String summary) {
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
