package dev.opwright.emulator;

import dev.opwright.diagnostics.Code;

/** Findings of the emulator. */
public enum EmulatorCode implements Code {
  BAD_ACCESS("E3101", "A guest read, wrote or fetched at an address that does not allow it."),
  ILLEGAL("E3102", "A guest ran into bytes that are no instruction."),
  NO_BEHAVIOUR("E3103", "A guest ran an instruction whose description has no behaviour."),
  UNHANDLED_TRAP("E3104", "A guest raised a trap that neither the host nor the description takes."),
  LIMIT("E3105", "A guest ran past the limit of steps or cycles."),
  BAD_HOST("E3106", "A description lacks a fact that the host needs, or gives a wrong one."),
  BAD_IMAGE("E3107", "An image does not suit the processor, its memory or the host."),
  UNSUPPORTED_CALL("E3108", "A guest made a call that the host does not provide."),
  STUCK("E3109", "A guest stopped elsewhere than at the address that it was to reach."),
  DEBUGGER("E3110", "The connection to the debugger failed."),
  IGNORED_STOP("W3150", "A guest wrote a value to the board's finisher that does not end the run.");

  private final String id;
  private final String summary;

  EmulatorCode(String id, String summary) {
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
