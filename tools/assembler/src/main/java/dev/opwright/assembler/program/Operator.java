package dev.opwright.assembler.program;

import dev.opwright.assembler.Dialect;

/** The operators of expressions. How tightly they bind is the dialect's matter. */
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
  BOTH,
  EITHER,
  PLUS,
  NEGATE,
  COMPLEMENT,
  NOT,
  LOW,
  HIGH,
  BANK,
  ABSOLUTE;

  public boolean compares() {
    return compareTo(LESS) >= 0 && compareTo(NOT_EQUAL) <= 0;
  }

  public boolean takesByte() {
    return this == LOW || this == HIGH || this == BANK;
  }

  /** The result in a dialect's arithmetic. A prefix operator ignores {@code b}; no divisor is 0. */
  public long apply(long a, long b, Dialect dialect) {
    long truth = dialect == Dialect.CA65 ? 1 : -1;
    long logical = dialect == Dialect.GNU ? 1 : truth;
    boolean shiftsOut = b < 0 || b > 63;
    long result =
        switch (this) {
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          case MODULO -> a % b;
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case SHIFT_LEFT -> shiftsOut ? 0 : a << b;
          case SHIFT_RIGHT -> a >> (shiftsOut ? 63 : b);
          case SHIFT_RIGHT_UNSIGNED ->
              shiftsOut ? 0 : (dialect == Dialect.SJASMPLUS ? a & 0xFFFF_FFFFL : a) >>> b;
          case MINIMUM -> Math.min(a, b);
          case MAXIMUM -> Math.max(a, b);
          case LESS -> a < b ? truth : 0;
          case LESS_OR_EQUAL -> a <= b ? truth : 0;
          case GREATER -> a > b ? truth : 0;
          case GREATER_OR_EQUAL -> a >= b ? truth : 0;
          case EQUAL -> a == b ? truth : 0;
          case NOT_EQUAL -> a != b ? truth : 0;
          case AND -> a & b;
          case XOR -> a ^ b;
          case OR -> a | b;
          case BOTH -> a != 0 && b != 0 ? logical : 0;
          case EITHER -> a != 0 || b != 0 ? logical : 0;
          case PLUS -> a;
          case NEGATE -> -a;
          case COMPLEMENT -> ~a;
          case NOT -> a == 0 ? logical : 0;
          case LOW -> a & 0xFF;
          case HIGH -> a >> 8 & 0xFF;
          case BANK -> a >> 16 & 0xFF;
          case ABSOLUTE -> Math.abs(a);
        };
    return dialect == Dialect.PASMO
        ? result & 0xFFFF
        : dialect == Dialect.SJASMPLUS ? (int) result : result;
  }
}
