package dev.opwright.testing.vectors;

import dev.opwright.diagnostics.Code;

/** Findings about single-step vectors. */
public enum VectorCode implements Code {
  MALFORMED("E8501", "A file of vectors is not in the form that `verify` reads."),
  UNKNOWN_KEY("E8502", "A vector names state that the description does not have."),
  NO_VECTORS("E8503", "There are no vectors to run or to write.");

  private final String id;
  private final String summary;

  VectorCode(String id, String summary) {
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
