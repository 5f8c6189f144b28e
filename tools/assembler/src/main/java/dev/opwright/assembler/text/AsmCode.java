package dev.opwright.assembler.text;

import dev.opwright.diagnostics.Code;

/** Findings about assembly source. */
public enum AsmCode implements Code {
  SYNTAX("E1001", "A statement or an expression is malformed."),
  UNKNOWN_NAME("E1002", "A name is not defined."),
  DEFINED_LATER("E1003", "A line that decides what code exists uses a name defined further down."),
  UNSETTLED("E1004", "A line that decides what code exists uses an address that may still move."),
  DUPLICATE("E1005", "A name is defined twice."),
  CIRCULAR("E1006", "A constant or a size depends on itself."),
  UNKNOWN_INSTRUCTION("E1007", "A word is no instruction, directive or macro."),
  NO_SUCH_FORM("E1008", "An instruction has no form with these operands."),
  OUT_OF_RANGE("E1009", "A value cannot be encoded, or is not legal for its directive."),
  UNBALANCED("E1010", "A block is never closed, or its end has no beginning."),
  OVERLAP("E1011", "Two lines put bytes at one address."),
  OVERFLOW("E1012", "Code or data passes the end of its region, the memory or the size limit."),
  ENDLESS("E1013", "Includes, macros or repeats pass a limit of depth or size."),
  ASSERTION("E1014", "An assertion fails, or the source raises an error."),
  UNSUPPORTED("E1015", "A directive of another assembler has no counterpart here."),
  ARGUMENTS("E1016", "A macro or a structure is given the wrong arguments."),
  BAD_REGION("E1017", "A region or a section is declared or used wrongly."),
  BAD_SETTING("E1018", "An option, a device or the project file is wrong."),
  TRUNCATED("W1050", "A value is cut to the width of its place."),
  UNUSED_LABEL("W1051", "A label is never used."),
  RAISED("W1052", "The source raises a warning."),
  AMBIGUOUS("W1053", "The dialect reads a line in a way that may not be meant."),
  DEPRECATED("W1054", "An option has a newer spelling."),

  SAME_ADDRESS("W1056", "Two parts of a raw file are assembled for one address."),
  MESSAGE("N1080", "The source prints a message.");

  private final String id;
  private final String summary;

  AsmCode(String id, String summary) {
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
