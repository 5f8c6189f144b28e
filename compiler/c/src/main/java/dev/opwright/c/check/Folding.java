package dev.opwright.c.check;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Real;
import dev.opwright.c.tree.Term;
import java.math.BigInteger;

/** Makes the terms of operations, and computes those whose operands are constant. */
final class Folding {
  private Folding() {}

  static Term whole(CType type, Token at, long value) {
    return new Term.Whole(type, at, type.wrap(value));
  }

  /** Whether a constant is other than zero. */
  static boolean truth(Term constant) {
    return constant instanceof Term.Whole whole
        ? whole.value() != 0
        : !((Term.Fraction) constant).value().isZero();
  }

  static BigInteger big(Term.Whole whole) {
    BigInteger value = BigInteger.valueOf(whole.value());
    return whole.value() < 0 && !whole.type().isSigned()
        ? value.add(BigInteger.ONE.shiftLeft(64))
        : value;
  }

  static Term convert(CType type, Token at, Term operand) {
    if (!operand.isConstant() || !type.isScalar()) {
      return new Term.Convert(type, at, operand);
    }
    if (type.isBool()) {
      return whole(type, at, truth(operand) ? 1 : 0);
    }
    if (operand instanceof Term.Whole whole) {
      if (type.isFloating()) {
        return new Term.Fraction(type, at, Real.of(big(whole), type.bits()));
      }
      // As in gcc, a pointer is widened with its sign; but a 16-bit one is an unsigned address.
      boolean extend = whole.type().isPointer() && whole.type().bits() == 32;
      return whole(type, at, extend ? (int) whole.value() : whole.value());
    }
    Real value = ((Term.Fraction) operand).value();
    if (type.isFloating()) {
      return new Term.Fraction(type, at, value.round(type.bits()));
    }
    BigInteger limit = BigInteger.ONE.shiftLeft(type.bits() - (type.isSigned() ? 1 : 0));
    BigInteger least = type.isSigned() ? limit.negate() : BigInteger.ZERO;
    return whole(
        type, at, value.truncate().max(least).min(limit.subtract(BigInteger.ONE)).longValue());
  }

  static Term negate(CType type, Token at, Term operand) {
    if (operand instanceof Term.Fraction fraction) {
      return new Term.Fraction(type, at, fraction.value().withSign(!fraction.value().negative()));
    }
    return operand instanceof Term.Whole whole
        ? whole(type, at, -whole.value())
        : new Term.Negate(type, at, operand);
  }

  static Term arithmetic(CType type, Token at, Kind operator, Term left, Term right) {
    if (left instanceof Term.Fraction(_, _, Real a)
        && right instanceof Term.Fraction(_, _, Real b)) {
      return new Term.Fraction(
          type,
          at,
          switch (operator) {
            case PLUS -> a.add(b, type.bits());
            case MINUS -> a.add(b.isNan() ? b : b.withSign(!b.negative()), type.bits());
            case STAR -> a.multiply(b, type.bits());
            default -> a.divide(b, type.bits());
          });
    }
    if (left instanceof Term.Whole(_, _, long a)
        && right instanceof Term.Whole(_, _, long b)
        && (b != 0 || operator != Kind.SLASH && operator != Kind.PERCENT)) {
      boolean signed = type.isSigned();
      boolean shiftsAll = b < 0 || b > 63;
      return whole(
          type,
          at,
          switch (operator) {
            case PLUS -> a + b;
            case MINUS -> a - b;
            case STAR -> a * b;
            case SLASH -> signed ? a / b : Long.divideUnsigned(a, b);
            case PERCENT -> signed ? a % b : Long.remainderUnsigned(a, b);
            case AMPERSAND -> a & b;
            case BAR -> a | b;
            case CARET -> a ^ b;
            case SHIFT_LEFT -> shiftsAll ? 0 : a << b;
            default -> signed ? a >> (shiftsAll ? 63 : b) : shiftsAll ? 0 : a >>> b;
          });
    }
    return new Term.Arithmetic(type, at, operator, left, right);
  }

  static Term compare(CType type, Token at, Kind operator, Term left, Term right) {
    int order;
    if (left instanceof Term.Whole(_, _, long a) && right instanceof Term.Whole(_, _, long b)) {
      order = left.type().isSigned() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
    } else if (left instanceof Term.Fraction(_, _, Real a)
        && right instanceof Term.Fraction(_, _, Real b)) {
      if (a.isNan() || b.isNan()) {
        return whole(type, at, operator == Kind.NOT_EQUAL ? 1 : 0);
      }
      order = a.compare(b);
    } else {
      return new Term.Compare(type, at, operator, left, right);
    }
    boolean holds =
        switch (operator) {
          case EQUAL -> order == 0;
          case NOT_EQUAL -> order != 0;
          case LESS -> order < 0;
          case LESS_EQUAL -> order <= 0;
          case GREATER -> order > 0;
          default -> order >= 0;
        };
    return whole(type, at, holds ? 1 : 0);
  }

  static Term logical(CType type, Token at, boolean isAnd, Term left, Term right) {
    if (left.isConstant() && (truth(left) != isAnd || right.isConstant())) {
      return whole(type, at, truth(truth(left) != isAnd ? left : right) ? 1 : 0);
    }
    return new Term.Logical(type, at, isAnd, left, right);
  }

  /**
   * The address of an object is a number if it is reached from one, as in {@code &((T *) 0)->m}.
   */
  static Term addressOf(CType type, Token at, Term object) {
    long offset = 0;
    Term base = object;
    while (base instanceof Term.Member member) {
      offset += member.field().offset();
      base = member.base();
    }
    return base instanceof Term.Indirect(_, _, Term.Whole pointer)
        ? whole(type, at, pointer.value() + offset)
        : new Term.AddressOf(type, at, object);
  }
}
