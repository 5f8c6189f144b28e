package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Solves for the field by undoing one-to-one steps from the outside in, down to a linear core. */
record Algebra(Access access) {
  /** A formula of the value as field 0, or null if a step cannot be undone. */
  @Nullable Expr invert() {
    return solve(access.function(), new Expr.Field(0, access.function().width()));
  }

  private @Nullable Expr solve(Expr function, Expr value) {
    Linear linear = Linear.of(access.withFunction(function));
    if (linear != null) {
      return linear.oneToOne() || access.smallestWins() ? linear.solve(value) : null;
    }
    return switch (function) {
      case Expr.Unary(var op, var of, _) when undoesItself(op) -> solve(of, Exprs.unary(op, value));
      case Expr.Extend(var of, _, _) -> solve(of, Exprs.slice(value, 0, of.width()));
      case Expr.Concat(var high, var low, _) when !Formulas.usesField(low) ->
          solve(high, Exprs.slice(value, low.width(), high.width()));
      case Expr.Concat(var high, var low, _) when !Formulas.usesField(high) ->
          solve(low, Exprs.slice(value, 0, low.width()));
      case Expr.Binary(var op, var left, var right, _) when !Formulas.usesField(right) ->
          undo(op, left, right, value);
      case Expr.Binary(var op, var left, var right, _) when !Formulas.usesField(left) ->
          op == BinaryOp.SUB
              ? solve(right, Exprs.binary(BinaryOp.SUB, left, value))
              : op.commutes() ? undo(op, right, left, value) : null;
      default -> null;
    };
  }

  private static boolean undoesItself(UnaryOp op) {
    return op == UnaryOp.NOT || op == UnaryOp.NEGATE || op == UnaryOp.REVERSE_BITS;
  }

  private @Nullable Expr undo(BinaryOp op, Expr unknown, Expr known, Expr value) {
    return switch (op) {
      case ADD -> solve(unknown, Exprs.binary(BinaryOp.SUB, value, known));
      case SUB -> solve(unknown, Exprs.binary(BinaryOp.ADD, value, known));
      case XOR -> solve(unknown, Exprs.binary(BinaryOp.XOR, value, known));
      case ROTATE_LEFT -> solve(unknown, Exprs.binary(BinaryOp.ROTATE_RIGHT, value, known));
      case ROTATE_RIGHT -> solve(unknown, Exprs.binary(BinaryOp.ROTATE_LEFT, value, known));
      case MUL -> known instanceof Expr.Const factor ? divide(unknown, factor, value) : null;
      case SHIFT_LEFT -> undoShift(unknown, known, value);
      default -> null;
    };
  }

  /** A factor is a shift times an odd number, and an odd number has a modular inverse. */
  private @Nullable Expr divide(Expr unknown, Expr.Const factor, Expr value) {
    int twos = Long.numberOfTrailingZeros(factor.value());
    BigInteger odd = new BigInteger(Long.toUnsignedString(factor.value() >>> twos));
    long reciprocal = odd.modInverse(BigInteger.ONE.shiftLeft(64)).longValue();
    return solve(
        Exprs.binary(BinaryOp.SHIFT_LEFT, unknown, Exprs.constant(8, twos)),
        Exprs.binary(BinaryOp.MUL, value, Exprs.constant(value.width(), reciprocal)));
  }

  /** A shift loses bits, so it is moved inwards, past arithmetic, until the core absorbs it. */
  private @Nullable Expr undoShift(Expr unknown, Expr amount, Expr value) {
    if (unknown instanceof Expr.Unary(var op, var of, _) && op == UnaryOp.NEGATE) {
      return solve(shifted(of, amount), Exprs.unary(op, value));
    }
    if (!(unknown instanceof Expr.Binary(var op, var left, var right, _))) {
      return null;
    }
    return switch (op) {
      case ADD, SUB ->
          solve(Exprs.binary(op, shifted(left, amount), shifted(right, amount)), value);
      case MUL ->
          shifted(right, amount) instanceof Expr.Const factor && factor.value() != 0
              ? divide(left, factor, value)
              : null;
      default -> null;
    };
  }

  private static Expr shifted(Expr of, Expr amount) {
    return Exprs.binary(BinaryOp.SHIFT_LEFT, of, amount);
  }
}
