package dev.opwright.il;

import dev.opwright.diagnostics.Code;

/** Findings about IL: its text, its linking and its runs. */
public enum IlCode implements Code {
  UNKNOWN_NAME("E4001", "An instruction, a type, a label or a temporary is not defined."),
  DUPLICATE("E4002", "A symbol or a label is defined twice."),
  BAD_NUMBER("E4003", "A number is malformed or out of range."),
  WRONG_TYPE("E4004", "An operand or a result has the wrong type."),
  BAD_FLOW("E4005", "Jumps and phis do not fit together."),
  BAD_SIGNATURE("E4006", "A parameter, an argument or a return does not fit its function."),
  UNDEFINED_SYMBOL("E4007", "No module defines a symbol."),
  POINTER_WIDTH("E4008", "Modules differ in the width of their pointers, or in byte order."),
  BAD_MARK("E4009", "The comment that gives a module's pointer width or byte order is wrong."),
  BAD_SECTION("E4010", "A definition cannot be put into its section."),
  MEMORY_FAULT("E4101", "A program touched memory that is not its own."),
  STACK_OVERFLOW("E4102", "A program ran out of stack."),
  DIVISION_FAULT("E4103", "A program divided by zero, or its division overflowed."),
  BAD_CALL("E4104", "A program called something that is not a function."),
  HALTED("E4105", "A program reached `hlt`."),
  STEP_LIMIT("E4106", "A program ran past the step limit."),
  NO_ROOM("E4107", "A program's data does not fit in its address space.");

  private final String id;
  private final String summary;

  IlCode(String id, String summary) {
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
