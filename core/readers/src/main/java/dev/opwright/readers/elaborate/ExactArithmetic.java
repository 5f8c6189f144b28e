package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.readers.elaborate.Value.Bits;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps an alias's arithmetic from wrapping. Beside each typed result it holds the true number, in
 * the 64 bits that assembly computes in: {@code -n} is 2048 for an {@code s12} of -2048.
 *
 * <p>Values are told apart by identity, so one that a cast, a slice or a declared type makes anew
 * is just its bits again. What is computed from an address wraps, as addresses do.
 */
final class ExactArithmetic {
  private static final Type NUMBER = Type.signed(64);
  private static final Set<String> MAY_OVERFLOW = Set.of("+", "-", "*", "<<");

  private sealed interface Origin {}

  /** A hole of type {@code iN}, whose bits do not say whether it was written as negative. */
  private record Written(Expr number) implements Origin {}

  private record Computed(Expr number) implements Origin {}

  private record FromAddress() implements Origin {}

  private final Map<Value, Origin> origins = new IdentityHashMap<>();

  void written(Bits hole, Expr number) {
    origins.put(hole, new Written(number));
  }

  void address(Bits label) {
    origins.put(label, new FromAddress());
  }

  void copied(Bits from, Bits to) {
    if (wraps(from)) {
      address(to);
    } else if (origins.get(from) instanceof Origin origin) {
      origins.put(to, origin);
    }
  }

  /** A value at a width of its own or greater. */
  Expr widened(Bits value, int width) {
    return origins.get(value) instanceof Computed(Expr number)
        ? Exprs.slice(number, 0, width)
        : Exprs.resize(value.expr(), width, value.type().isSigned());
  }

  Bits unary(UnaryOp op, Bits of, Bits result, Code code) {
    Expr number = Exprs.unary(op, number(of));
    if (wraps(of)) {
      address(result);
    } else if (op == UnaryOp.NEGATE) {
      computed(result, number, code);
    } else if (isComputed(of)) {
      computed(result, Exprs.select(fits(of), widened(result, 64), number), code);
    }
    return result;
  }

  /**
   * An operator that cannot overflow keeps its typed meaning while its operands fit their types.
   */
  Bits binary(String operator, Value left, Value right, Bits result, Code code) {
    boolean grows = MAY_OVERFLOW.contains(operator);
    if (wraps(left) || wraps(right)) {
      address(result);
    } else if (grows || isComputed(left) || isComputed(right)) {
      Expr number = Operators.apply(operator, true, number(left), number(right));
      Expr typed = widened(result, number.width());
      number = grows ? number : Exprs.select(Exprs.and(fits(left), fits(right)), typed, number);
      if (number.width() == 1) {
        return new Bits(number, Type.BIT);
      }
      computed(result, number, code);
    }
    return result;
  }

  Bits conditional(Expr condition, Value then, Value otherwise, Bits result, Code code) {
    if (wraps(then) || wraps(otherwise)) {
      address(result);
    } else if (isComputed(then) || isComputed(otherwise)) {
      computed(result, Exprs.select(condition, number(then), number(otherwise)), code);
    }
    return result;
  }

  private void computed(Bits result, Expr number, Code code) {
    if (result.type().width() < 64) {
      origins.put(result, new Computed(code.keep(number)));
    }
  }

  private boolean isComputed(Value value) {
    return origins.get(value) instanceof Computed;
  }

  private boolean wraps(Value value) {
    return origins.get(value) instanceof FromAddress
        || (value instanceof Bits bits && Formulas.usesAddress(bits.expr()));
  }

  private Expr number(Value value) {
    return switch (value) {
      case Value.Int(var known) -> Exprs.constant(64, known.longValue());
      case Value.Unsized unsized -> unsized.in().apply(NUMBER);
      default ->
          origins.get(value) instanceof Written(Expr number) ? number : widened((Bits) value, 64);
    };
  }

  private Expr fits(Value value) {
    if (!(value instanceof Bits(Expr bits, Type type)) || !isComputed(value)) {
      return Exprs.TRUE;
    }
    Expr asSigned = Exprs.equal(number(value), Exprs.resize(bits, 64, true));
    Expr asUnsigned = Exprs.equal(number(value), Exprs.resize(bits, 64, false));
    return switch (type.sign()) {
      case SIGNED -> asSigned;
      case UNSIGNED -> asUnsigned;
      case EITHER -> Exprs.binary(BinaryOp.OR, asSigned, asUnsigned);
    };
  }
}
