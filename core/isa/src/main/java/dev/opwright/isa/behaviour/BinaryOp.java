package dev.opwright.isa.behaviour;

/**
 * Operations on two values of one width; only the amount of a shift or rotation may have another.
 * All are total. A shift by the width or more shifts everything out. Division by zero gives all
 * ones, and its remainder is the dividend.
 */
public enum BinaryOp {
  ADD("+"),
  SUB("-"),
  MUL("*"),
  /** The upper half of the product at twice the width. */
  MUL_HIGH_UNSIGNED("*hu"),
  MUL_HIGH_SIGNED("*hs"),
  DIV_UNSIGNED("/u"),
  DIV_SIGNED("/s"),
  REM_UNSIGNED("%u"),
  REM_SIGNED("%s"),
  AND("&"),
  OR("|"),
  XOR("^"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT_UNSIGNED(">>u"),
  SHIFT_RIGHT_SIGNED(">>s"),
  ROTATE_LEFT("<<>"),
  ROTATE_RIGHT("<>>"),
  EQUAL("=="),
  NOT_EQUAL("!="),
  LESS_UNSIGNED("<u"),
  LESS_SIGNED("<s"),
  AT_MOST_UNSIGNED("<=u"),
  AT_MOST_SIGNED("<=s");

  private final String symbol;

  BinaryOp(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  /** Whether the result is one bit. */
  public boolean compares() {
    return compareTo(EQUAL) >= 0;
  }

  /** Whether the right operand is an unsigned amount of any width. */
  public boolean shifts() {
    return compareTo(SHIFT_LEFT) >= 0 && compareTo(ROTATE_RIGHT) <= 0;
  }

  public boolean commutes() {
    return switch (this) {
      case ADD, MUL, MUL_HIGH_UNSIGNED, MUL_HIGH_SIGNED, AND, OR, XOR, EQUAL, NOT_EQUAL -> true;
      default -> false;
    };
  }

  /** Computes on zero-extended operands; {@code width} is that of the left one. */
  public long apply(long a, long b, int width) {
    long signedA = Type.signExtend(a, width);
    long signedB = Type.signExtend(b, width);
    boolean shiftsOut = Long.compareUnsigned(b, width) >= 0;
    long result =
        switch (this) {
          case ADD -> a + b;
          case SUB -> a - b;
          case MUL -> a * b;
          case MUL_HIGH_UNSIGNED -> upperHalf(Math.unsignedMultiplyHigh(a, b), a * b, width);
          case MUL_HIGH_SIGNED ->
              upperHalf(Math.multiplyHigh(signedA, signedB), signedA * signedB, width);
          case DIV_UNSIGNED -> b == 0 ? -1 : Long.divideUnsigned(a, b);
          case DIV_SIGNED -> b == 0 ? -1 : signedA / signedB;
          case REM_UNSIGNED -> b == 0 ? a : Long.remainderUnsigned(a, b);
          case REM_SIGNED -> b == 0 ? a : signedA % signedB;
          case AND -> a & b;
          case OR -> a | b;
          case XOR -> a ^ b;
          case SHIFT_LEFT -> shiftsOut ? 0 : a << b;
          case SHIFT_RIGHT_UNSIGNED -> shiftsOut ? 0 : a >>> b;
          case SHIFT_RIGHT_SIGNED -> signedA >> (shiftsOut ? 63 : b);
          case ROTATE_LEFT -> rotateLeft(a, Long.remainderUnsigned(b, width), width);
          case ROTATE_RIGHT -> rotateLeft(a, width - Long.remainderUnsigned(b, width), width);
          case EQUAL -> a == b ? 1 : 0;
          case NOT_EQUAL -> a != b ? 1 : 0;
          case LESS_UNSIGNED -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
          case LESS_SIGNED -> signedA < signedB ? 1 : 0;
          case AT_MOST_UNSIGNED -> Long.compareUnsigned(a, b) <= 0 ? 1 : 0;
          case AT_MOST_SIGNED -> signedA <= signedB ? 1 : 0;
        };
    return result & Type.mask(width);
  }

  private static long upperHalf(long high, long low, int width) {
    return width == 64 ? high : high << (64 - width) | low >>> width;
  }

  private static long rotateLeft(long value, long amount, int width) {
    return amount == 0 || amount == width ? value : value << amount | value >>> (width - amount);
  }
}
