package dev.opwright.modula2.codes;

import dev.opwright.diagnostics.Code;

/** Findings about Modula-2 programs. */
public enum Modula2Code implements Code {
  BAD_NUMBER("E5001", "A number is malformed or too large."),
  END_NAME("E5002", "The name after END differs from the name in the heading."),
  MISSING_MODULE("E5003", "An imported module, or its implementation, cannot be found."),
  WRONG_MODULE("E5004", "A file holds another module, or another kind of module, than is needed."),
  UNDECLARED("E5005", "A name is not declared, not exported or not a field."),
  DUPLICATE("E5006", "A name or a CASE label appears twice."),
  CIRCULAR("E5007", "A constant or a type is defined in terms of itself."),
  MISMATCH("E5008", "A value has the wrong type for its place."),
  WRONG_KIND("E5009", "A type, a value, a variable or a procedure stands where another is needed."),
  NOT_CONSTANT("E5010", "An expression must be constant."),
  OUT_OF_RANGE("E5011", "A constant lies outside its range, or divides by zero."),
  ARGUMENT_COUNT("E5012", "A call or a constructor has too few or too many values."),
  MISPLACED("E5013", "EXIT, RETURN or RETRY does not fit its place."),
  UNIMPLEMENTED("E5014", "A procedure or an opaque type lacks a matching implementation."),
  TOO_LARGE("E5015", "A type or a variable is too large for the target."),
  UNSUPPORTED("E5016", "The compiler does not support this part of the language."),
  MIXED_SIGNS("W5017", "A signed number is compared with an unsigned one."),
  BAD_PROGRAM("E5018", "The files given do not make one program.");

  private final String id;
  private final String summary;

  Modula2Code(String id, String summary) {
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
