package dev.opwright.backend.codes;

import dev.opwright.diagnostics.Code;

/** Findings of the back end. */
public enum BackendCode implements Code {
  BAD_ABI("E6001", "An `abi` section is wrong."),
  CANNOT_COMPILE("E6002", "A description lacks something that the compiler needs."),
  POINTER_WIDTH("E6003", "A program's pointer width or byte order is not the processor's."),
  BAD_ASSEMBLY(
      "E6005", "Inline assembly or an intrinsic has an operand that cannot be given to it."),
  NO_ROOM("E6004", "A program or a stack frame does not fit in the processor's memory.");

  private final String id;
  private final String summary;

  BackendCode(String id, String summary) {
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
