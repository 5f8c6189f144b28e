package dev.opwright.modula2.lower;

import dev.opwright.diagnostics.Span;
import dev.opwright.il.Binary;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.modula2.syntax.Operator;

/** Lowers the operators on whole and real numbers. Whole numbers wrap on overflow. */
record ArithmeticLowering(Emitter code, Checks checks) {
  static Relation relation(Operator operator, Shape shape) {
    Relation less = shape.floating() ? Relation.LT : shape.signed() ? Relation.SLT : Relation.ULT;
    Relation atMost = shape.floating() ? Relation.LE : shape.signed() ? Relation.SLE : Relation.ULE;
    return switch (operator) {
      case EQUAL -> Relation.EQ;
      case UNEQUAL -> Relation.NE;
      case LESS -> less;
      case AT_MOST -> atMost;
      case GREATER -> less.swapped();
      default -> atMost.swapped();
    };
  }

  Value apply(Operator operator, Shape shape, Value left, Value right, Span span) {
    Type type = shape.type();
    return code.narrowed(
        shape,
        switch (operator) {
          case ADD -> op(Binary.ADD, type, left, right);
          case SUBTRACT -> op(Binary.SUB, type, left, right);
          case MULTIPLY -> op(Binary.MUL, type, left, right);
          default -> {
            if (shape.floating()) {
              yield op(Binary.DIV, type, left, right);
            }
            checks.nonZero(type, right, Fault.DIVISION, span);
            yield divide(operator, shape, left, right);
          }
        });
  }

  private Value divide(Operator operator, Shape shape, Value left, Value right) {
    Type type = shape.type();
    boolean quotient = operator == Operator.DIV || operator == Operator.DIVIDE;
    boolean truncates = operator == Operator.DIVIDE || operator == Operator.REM;
    if (right instanceof Value.Const(long divisor)
        && divisor > 0
        && Long.bitCount(divisor) == 1
        && !(truncates && shape.signed())) {
      return quotient
          ? op(
              shape.signed() ? Binary.SAR : Binary.SHR,
              type,
              left,
              Value.of(Long.numberOfTrailingZeros(divisor)))
          : op(Binary.AND, type, left, Value.of(divisor - 1));
    }
    if (!shape.signed()) {
      return op(quotient ? Binary.UDIV : Binary.UREM, type, left, right);
    }
    if (truncates) {
      return op(quotient ? Binary.DIV : Binary.REM, type, left, right);
    }
    return quotient ? euclideanQuotient(type, left, right) : modulus(type, left, right);
  }

  /** The IL truncates; where that leaves a negative remainder, the quotient moves by one. */
  private Value euclideanQuotient(Type type, Value left, Value right) {
    Value quotient = op(Binary.DIV, type, left, right);
    Value remainder = op(Binary.SUB, type, left, op(Binary.MUL, type, quotient, right));
    return op(Binary.ADD, type, quotient, timesSignOf(type, signMask(type, remainder), right));
  }

  /** The remainder that is never negative. */
  Value modulus(Type type, Value left, Value right) {
    Value remainder = op(Binary.REM, type, left, right);
    return op(
        Binary.ADD,
        type,
        remainder,
        op(Binary.AND, type, signMask(type, remainder), timesSignOf(type, right, right)));
  }

  Value abs(Shape shape, Value value) {
    if (!shape.floating()) {
      return code.narrowed(shape, timesSignOf(shape.type(), value, value));
    }
    Type bits = shape.size() == 4 ? Type.W : Type.L;
    Value magnitude =
        op(
            Binary.AND,
            bits,
            code.out.unary(Unary.CAST, bits, value),
            Value.of(shape.size() == 4 ? Integer.MAX_VALUE : Long.MAX_VALUE));
    return code.out.unary(Unary.CAST, shape.type(), magnitude);
  }

  private Value timesSignOf(Type type, Value value, Value signed) {
    if (signed instanceof Value.Const(long known) && known >= 0) {
      return value;
    }
    Value mask = signMask(type, signed);
    return op(Binary.SUB, type, op(Binary.XOR, type, value, mask), mask);
  }

  private Value signMask(Type type, Value value) {
    return op(Binary.SAR, type, value, Value.of(type.bits() - 1L));
  }

  private Value op(Binary op, Type type, Value left, Value right) {
    return code.out.binary(op, type, left, right);
  }
}
