package dev.opwright.c.codes;

import dev.opwright.diagnostics.Code;

/** Errors in C programs. {@link Warning} has the warnings. */
public enum CCode implements Code {
  BAD_LITERAL("E5101", "A number, a character or a string is malformed or too large."),
  BAD_DIRECTIVE("E5102", "A preprocessing directive is unknown, malformed or unmatched."),
  BAD_MACRO("E5103", "A macro's definition or its call is malformed."),
  MISSING_HEADER("E5104", "A file to include or embed cannot be found."),
  REQUESTED("E5105", "The program stops its own build, with #error or a static assertion."),
  UNDECLARED("E5106", "A name, a member or a label is not declared."),
  DUPLICATE("E5107", "A name or a case is defined twice, or its declarations disagree."),
  MISMATCH("E5108", "A value has the wrong type for its place."),
  NOT_ASSIGNABLE("E5109", "An operand cannot be changed, or has no address."),
  NOT_CONSTANT("E5110", "An expression must be constant."),
  BAD_TYPE("E5111", "A type is malformed, or is incomplete where its size is needed."),
  BAD_DECLARATION("E5112", "A specifier or an attribute does not suit what is declared."),
  BAD_INITIALIZER("E5113", "An initialiser does not fit its object."),
  ARGUMENT_COUNT("E5114", "A call has too few or too many arguments."),
  MISPLACED("E5115", "A jump or a label does not fit its place."),
  TOO_LARGE("E5116", "A type or a variable is too large for the target."),
  UNSUPPORTED("E5117", "The compiler does not support this part of C, or this extension."),
  BAD_ASSEMBLY("E5118", "The operands of inline assembly are malformed."),
  WARNING_AS_ERROR("E5119", "A warning counts as an error, because of -Werror.");

  private final String id;
  private final String summary;

  CCode(String id, String summary) {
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
