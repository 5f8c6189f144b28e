package dev.opwright.il;

/** The operations on two operands, named as in the text. Division truncates; shift counts wrap. */
public enum Binary {
  ADD,
  SUB,
  MUL,
  DIV,
  REM,
  UDIV,
  UREM,
  AND,
  OR,
  XOR,
  SHL,
  SHR,
  SAR;

  public boolean appliesTo(Type type) {
    return !type.isFloat() || this == ADD || this == SUB || this == MUL || this == DIV;
  }

  public boolean isShift() {
    return this == SHL || this == SHR || this == SAR;
  }

  public boolean isDivision() {
    return this == DIV || this == REM || this == UDIV || this == UREM;
  }

  public boolean commutes() {
    return this == ADD || this == MUL || this == AND || this == OR || this == XOR;
  }

  /** The type of the right operand; the left one has the result's. */
  public Type rightType(Type result) {
    return isShift() ? Type.W : result;
  }

  /** Whether there is a result: an integer division by zero, or one that overflows, has none. */
  public boolean isDefined(Type type, long a, long b) {
    if (!isDivision() || type.isFloat()) {
      return true;
    }
    long divisor = type.normalize(b);
    boolean overflows = divisor == -1 && type.normalize(a) == -1L << (type.bits() - 1);
    return divisor != 0 && !(overflows && (this == DIV || this == REM));
  }

  /** The normalised result, where {@link #isDefined} holds. */
  public long apply(Type type, long a, long b) {
    if (type.isFloat()) {
      // A double has over twice a single's digits, so rounding twice changes nothing.
      return Floats.bits(type, applyToFloats(Floats.value(type, a), Floats.value(type, b)));
    }
    int count = (int) b & (type.bits() - 1);
    return type.normalize(
        switch (this) {
          case ADD -> a + b;
          case SUB -> a - b;
          case MUL -> a * b;
          case DIV -> type.normalize(a) / type.normalize(b);
          case REM -> type.normalize(a) % type.normalize(b);
          case UDIV -> Long.divideUnsigned(type.unsigned(a), type.unsigned(b));
          case UREM -> Long.remainderUnsigned(type.unsigned(a), type.unsigned(b));
          case AND -> a & b;
          case OR -> a | b;
          case XOR -> a ^ b;
          case SHL -> a << count;
          case SHR -> type.unsigned(a) >>> count;
          case SAR -> type.normalize(a) >> count;
        });
  }

  private double applyToFloats(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      default -> throw new IllegalArgumentException(this + " takes no floats");
    };
  }
}
