package dev.opwright.generator.text;

import dev.opwright.diagnostics.Code;

/** Findings about what cannot be generated. */
public enum GeneratorCode implements Code {
  BAD_NAME("E7001", "A name for generated code is not valid in its language."),
  TOO_LARGE("E7002", "A description is too large for the kind of output."),
  TOO_WIDE("E7003", "A value is wider than emuLib can hold."),
  NO_MACRO("W7004", "An instruction cannot be written as a GNU as macro."),
  NOTHING_TO_EXPORT("E7005", "No instruction can be exported."),
  NOT_FOR_LLVM("E7006", "A description has something that an LLVM target cannot express."),
  NO_PATTERNS("W7007", "An LLVM target gets no selection patterns or no calling convention.");

  private final String id;
  private final String summary;

  GeneratorCode(String id, String summary) {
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
