package dev.opwright.assembler.object;

/** The operators of expressions. Their spellings and precedence are a dialect's matter. */
public enum Operator {
  MULTIPLY,
  DIVIDE,
  MODULO,
  ADD,
  SUBTRACT,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  MINIMUM,
  MAXIMUM,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  EQUAL,
  NOT_EQUAL,
  AND,
  XOR,
  OR,
  OR_NOT,
  BOTH,
  EITHER,
  ONLY_ONE,
  PLUS,
  NEGATE,
  COMPLEMENT,
  NOT,
  LOW,
  LOW_WORD,
  HIGH,
  BANK,
  ABSOLUTE;

  public boolean compares() {
    return compareTo(LESS) >= 0 && compareTo(NOT_EQUAL) <= 0;
  }

  public boolean takesByte() {
    return this == LOW || this == HIGH || this == BANK;
  }
}
