package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.behaviour.WideOperation;
import dev.opwright.isa.wide.Wide;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts values of over 64 bits into limbs. Terms build such values as they do any other, and {@link
 * Code} lowers each statement that it is given, so that no behaviour holds one.
 */
final class WideLowering {
  /** Past this width, a product limb by limb is more code than it is worth. */
  private static final int MAX_INLINE_PRODUCT = 256;

  private final Wide.Bounder bounder;

  WideLowering(Wide.Bounder bounder) {
    this.bounder = bounder;
  }

  static boolean isWide(Expr expr) {
    return expr.width() > Limbs.BITS;
  }

  /** Every statement is asked, and most hold only locals and constants. */
  static boolean isNeeded(Expr expr) {
    if (isWide(expr) || expr instanceof Expr.Local || expr instanceof Expr.Const) {
      return isWide(expr);
    }
    for (Expr child : expr.children()) {
      if (isNeeded(child)) {
        return true;
      }
    }
    return false;
  }

  /** Null unless it is made of constants. */
  static @Nullable BigInteger constant(Expr expr, boolean signed) {
    return Formulas.contains(expr, it -> it.children().isEmpty() && !(it instanceof Expr.Const))
        ? null
        : new WideLowering(it -> it).limbs(expr).value(signed);
  }

  /** The limbs of a local are locals with successive ids. */
  static List<Expr.Local> locals(Expr.Local local) {
    var limbs = new ArrayList<Expr.Local>();
    for (int at = 0; at < Limbs.count(local.width()); at++) {
      limbs.add(new Expr.Local(local.id() + at, Limbs.width(local.width(), at)));
    }
    return limbs;
  }

  /** A value of at most 64 bits, with no wider part. */
  Expr narrow(Expr expr) {
    return isNeeded(expr) ? limbs(expr).expr() : expr;
  }

  Wide limbs(Expr expr) {
    if (!isWide(expr) && expr.children().stream().noneMatch(WideLowering::isWide)) {
      return Wide.of(bounder, Formulas.mapChildren(expr, this::narrow));
    }
    return switch (expr) {
      case Expr.Local local -> Wide.ofLimbs(bounder, List.copyOf(locals(local)));
      case Expr.Slice(var of, int low, int width) -> limbs(of).slice(low, width);
      case Expr.Extend(var of, int width, boolean signed) -> limbs(of).resize(width, signed);
      case Expr.Concat(var high, var low, _) -> limbs(high).above(limbs(low));
      case Expr.Select(var condition, var then, var otherwise, _) ->
          limbs(condition).select(limbs(then), limbs(otherwise));
      case Expr.Unary(var op, var of, _) -> unary(op, limbs(of));
      case Expr.Binary(var op, var left, var right, _) -> binary(op, limbs(left), limbs(right));
      case Expr.Call call ->
          Wide.call(call.primitive(), call.operands().stream().map(this::limbs).toList());
      case Expr.Const _, Expr.Field _, Expr.Address _, Expr.Read _ ->
          throw new IllegalArgumentException(expr + " is never wide");
    };
  }

  private static Wide unary(UnaryOp op, Wide of) {
    return switch (op) {
      case NOT -> of.not();
      case NEGATE -> of.negate();
      case REVERSE_BITS -> of.reverse();
      case COUNT_ONES, LEADING_ZEROS, TRAILING_ZEROS -> of.count(op);
    };
  }

  private static Wide binary(BinaryOp op, Wide a, Wide b) {
    int width = a.width();
    return switch (op) {
      case ADD -> a.add(b);
      case SUB -> a.subtract(b);
      case AND, OR, XOR -> a.apply(op, b);
      case MUL -> width <= MAX_INLINE_PRODUCT ? a.multiply(b) : whole(op, a, b);
      case MUL_HIGH_UNSIGNED, MUL_HIGH_SIGNED -> {
        boolean signed = op == BinaryOp.MUL_HIGH_SIGNED;
        yield binary(BinaryOp.MUL, a.resize(2 * width, signed), b.resize(2 * width, signed))
            .slice(width, width);
      }
      case DIV_UNSIGNED, DIV_SIGNED, REM_UNSIGNED, REM_SIGNED -> whole(op, a, b);
      case SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED, SHIFT_RIGHT_SIGNED, ROTATE_LEFT, ROTATE_RIGHT ->
          a.shiftAny(op, b);
      case EQUAL -> a.equal(b);
      case NOT_EQUAL -> a.equal(b).not();
      case LESS_UNSIGNED, LESS_SIGNED -> a.less(b, op == BinaryOp.LESS_SIGNED);
      case AT_MOST_UNSIGNED, AT_MOST_SIGNED -> b.less(a, op == BinaryOp.AT_MOST_SIGNED).not();
    };
  }

  private static Wide whole(BinaryOp op, Wide a, Wide b) {
    return Wide.call(new WideOperation(op, a.width()), List.of(a, b));
  }
}
