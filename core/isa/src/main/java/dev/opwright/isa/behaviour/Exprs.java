package dev.opwright.isa.behaviour;

import dev.opwright.isa.behaviour.Expr.Binary;
import dev.opwright.isa.behaviour.Expr.Concat;
import dev.opwright.isa.behaviour.Expr.Const;
import dev.opwright.isa.behaviour.Expr.Extend;
import dev.opwright.isa.behaviour.Expr.Slice;
import dev.opwright.isa.behaviour.Expr.Unary;
import dev.opwright.isa.state.Register;
import java.math.BigInteger;
import java.util.List;

/**
 * Builds expressions, folding as it goes. Afterwards no operation has only constants, a commuting
 * one has its constant on the right, and no slice holds a slice.
 */
public final class Exprs {
  public static final Const FALSE = new Const(1, 0);
  public static final Const TRUE = new Const(1, 1);

  private Exprs() {}

  /** The low {@code width} bits of a value. */
  public static Const constant(int width, long value) {
    return new Const(width, value & Type.mask(width));
  }

  /**
   * As {@link #constant}, at any width. Past 64 bits it is no {@link Const}, so nothing folds it.
   */
  public static Expr number(int width, BigInteger value) {
    return width <= Limbs.BITS
        ? constant(width, value.longValue())
        : new Concat(
            number(width - Limbs.BITS, value.shiftRight(Limbs.BITS)),
            constant(Limbs.BITS, value.longValue()),
            width);
  }

  public static Expr call(Primitive primitive, List<Expr> operands) {
    return call(primitive, operands, 0, primitive.width());
  }

  public static Expr call(Primitive primitive, List<Expr> operands, int low, int width) {
    long[] limbs = new long[operands.size()];
    for (int at = 0; at < limbs.length; at++) {
      if (!(operands.get(at) instanceof Const known) || width > Limbs.BITS) {
        return new Expr.Call(primitive, List.copyOf(operands), low, width);
      }
      limbs[at] = known.value();
    }
    return constant(width, primitive.apply(limbs, low));
  }

  public static boolean is(Expr expr, long value) {
    return expr instanceof Const known && known.value() == (value & Type.mask(known.width()));
  }

  public static Expr read(Register register, Expr index) {
    Long wired = index instanceof Const at ? register.hardwired().get((int) at.value()) : null;
    return wired != null ? constant(register.width(), wired) : new Expr.Read(register, index);
  }

  public static Expr not(Expr of) {
    return unary(UnaryOp.NOT, of);
  }

  public static Expr and(Expr left, Expr right) {
    return binary(BinaryOp.AND, left, right);
  }

  public static Expr equal(Expr left, Expr right) {
    return binary(BinaryOp.EQUAL, left, right);
  }

  public static Expr unary(UnaryOp op, Expr of) {
    if (of instanceof Const known) {
      return new Const(of.width(), op.apply(known.value(), of.width()));
    }
    if (of instanceof Unary inner
        && inner.op() == op
        && (op == UnaryOp.NOT || op == UnaryOp.NEGATE)) {
      return inner.of();
    }
    if (op == UnaryOp.NOT && of instanceof Binary test && test.op().compares()) {
      return opposite(test);
    }
    return new Unary(op, of, of.width());
  }

  private static Expr opposite(Binary test) {
    Expr left = test.left();
    Expr right = test.right();
    return switch (test.op()) {
      case EQUAL -> binary(BinaryOp.NOT_EQUAL, left, right);
      case NOT_EQUAL -> binary(BinaryOp.EQUAL, left, right);
      case LESS_UNSIGNED -> binary(BinaryOp.AT_MOST_UNSIGNED, right, left);
      case LESS_SIGNED -> binary(BinaryOp.AT_MOST_SIGNED, right, left);
      case AT_MOST_UNSIGNED -> binary(BinaryOp.LESS_UNSIGNED, right, left);
      case AT_MOST_SIGNED -> binary(BinaryOp.LESS_SIGNED, right, left);
      default -> throw new IllegalArgumentException(test.op() + " does not compare");
    };
  }

  public static Expr binary(BinaryOp op, Expr left, Expr right) {
    if (!op.shifts() && left.width() != right.width()) {
      throw new IllegalArgumentException(op + " on widths " + left.width() + ", " + right.width());
    }
    int width = op.compares() ? 1 : left.width();
    if (right instanceof Const b) {
      return left instanceof Const a
          ? new Const(width, op.apply(a.value(), b.value(), left.width()))
          : withConstant(op, left, b, width);
    }
    if (left instanceof Const && op.commutes()) {
      return binary(op, right, left);
    }
    if (is(left, 0) && op == BinaryOp.SUB) {
      return unary(UnaryOp.NEGATE, right);
    }
    return is(left, 0) && op.shifts() ? left : new Binary(op, left, right, width);
  }

  private static Expr withConstant(BinaryOp op, Expr left, Const right, int width) {
    boolean zero = right.value() == 0;
    boolean ones = is(right, -1);
    if (left instanceof Binary inner
        && inner.op() == op
        && inner.right() instanceof Const
        && (op == BinaryOp.ADD || op == BinaryOp.AND || op == BinaryOp.OR || op == BinaryOp.XOR)) {
      return binary(op, inner.left(), binary(op, inner.right(), right));
    }
    Expr plain = new Binary(op, left, right, width);
    return switch (op) {
      case ADD, SHIFT_RIGHT_SIGNED, ROTATE_LEFT, ROTATE_RIGHT -> zero ? left : plain;
      case SUB -> binary(BinaryOp.ADD, left, constant(width, -right.value()));
      case MUL -> zero ? right : right.value() == 1 ? left : plain;
      case AND -> zero ? right : ones ? left : plain;
      case OR -> zero ? left : ones ? right : plain;
      case XOR -> zero ? left : ones ? not(left) : plain;
      case SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED ->
          zero
              ? left
              : Long.compareUnsigned(right.value(), width) >= 0
                  ? resize(FALSE, width, false)
                  : plain;
      case EQUAL -> left.width() > 1 ? plain : zero ? not(left) : left;
      case NOT_EQUAL -> left.width() > 1 ? plain : zero ? left : not(left);
      default -> plain;
    };
  }

  public static Expr slice(Expr of, int low, int width) {
    if (low < 0 || width < 1 || low + width > of.width()) {
      throw new IllegalArgumentException(width + " bits from " + low + " of " + of.width());
    }
    if (width == of.width()) {
      return of;
    }
    if (of instanceof Const known) {
      return constant(width, known.value() >>> low);
    }
    if (of instanceof Slice inner) {
      return slice(inner.of(), inner.low() + low, width);
    }
    if (of instanceof Concat parts) {
      int seam = parts.low().width();
      if (low + width <= seam) {
        return slice(parts.low(), low, width);
      }
      if (low >= seam) {
        return slice(parts.high(), low - seam, width);
      }
    }
    if (of instanceof Extend wider) {
      int own = wider.of().width();
      if (low < own) {
        return resize(slice(wider.of(), low, Math.min(width, own - low)), width, wider.signed());
      }
      if (!wider.signed()) {
        return resize(FALSE, width, false);
      }
    }
    return new Slice(of, low, width);
  }

  /** Extends to {@code width}, or keeps the low bits. */
  public static Expr resize(Expr of, int width, boolean signed) {
    if (width <= of.width()) {
      return slice(of, 0, width);
    }
    if (of instanceof Const known && width <= Limbs.BITS) {
      return constant(width, signed ? Type.signExtend(known.value(), of.width()) : known.value());
    }
    if (of instanceof Extend inner && (signed || !inner.signed())) {
      return new Extend(inner.of(), width, inner.signed());
    }
    return new Extend(of, width, signed);
  }

  public static Expr concat(Expr high, Expr low) {
    int width = high.width() + low.width();
    if (high instanceof Const a && low instanceof Const b && width <= Limbs.BITS) {
      return new Const(width, a.value() << low.width() | b.value());
    }
    if (is(high, 0)) {
      return resize(low, width, false);
    }
    if (high instanceof Slice a
        && low instanceof Slice b
        && a.low() == b.low() + b.width()
        && a.of().equals(b.of())) {
      return slice(a.of(), b.low(), width);
    }
    return new Concat(high, low, width);
  }

  public static Expr select(Expr condition, Expr then, Expr otherwise) {
    if (condition instanceof Const known) {
      return known.value() != 0 ? then : otherwise;
    }
    if (then instanceof Const && then.equals(otherwise)) {
      return then;
    }
    if (is(then, 1) && is(otherwise, 0)) {
      return resize(condition, then.width(), false);
    }
    return new Expr.Select(condition, then, otherwise, then.width());
  }
}
