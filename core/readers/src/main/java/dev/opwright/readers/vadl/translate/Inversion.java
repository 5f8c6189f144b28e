package dev.opwright.readers.vadl.translate;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Undoes a formula step by step, to give its fields from its value. The result is right for the
 * values that the formula can have; its user checks that by putting it back.
 */
final class Inversion {
  private final Map<Integer, Expr> fields = new HashMap<>();

  private Inversion() {}

  /** Null if a step cannot be undone. */
  static @Nullable Map<Integer, Expr> of(Expr formula, Expr value) {
    var inversion = new Inversion();
    return Formulas.size(formula, 100) <= 100 && inversion.undo(formula, value)
        ? inversion.fields
        : null;
  }

  private boolean undo(Expr formula, Expr value) {
    if (!Formulas.usesField(formula)) {
      return true;
    }
    return switch (formula) {
      case Expr.Field field -> {
        fields.merge(field.slot(), value, (a, b) -> Exprs.binary(BinaryOp.OR, a, b));
        yield true;
      }
      case Expr.Extend(Expr of, _, _) -> undo(of, Exprs.slice(value, 0, of.width()));
      case Expr.Slice(Expr of, int low, _) ->
          undo(
              of,
              Exprs.binary(
                  BinaryOp.SHIFT_LEFT,
                  Exprs.resize(value, of.width(), false),
                  Exprs.constant(8, low)));
      case Expr.Concat(Expr high, Expr low, _) ->
          undo(high, Exprs.slice(value, low.width(), high.width()))
              && undo(low, Exprs.slice(value, 0, low.width()));
      case Expr.Unary(var op, Expr of, _) ->
          (op == UnaryOp.NOT || op == UnaryOp.NEGATE) && undo(of, Exprs.unary(op, value));
      case Expr.Binary(var op, Expr left, Expr right, _) when !Formulas.usesField(right) ->
          opposite(op) instanceof BinaryOp back && undo(left, Exprs.binary(back, value, right));
      case Expr.Binary(var op, Expr left, Expr right, _) when !Formulas.usesField(left) ->
          (op == BinaryOp.ADD && undo(right, Exprs.binary(BinaryOp.SUB, value, left)))
              || (op == BinaryOp.SUB && undo(right, Exprs.binary(BinaryOp.SUB, left, value)));
      default -> false;
    };
  }

  private static @Nullable BinaryOp opposite(BinaryOp op) {
    return switch (op) {
      case ADD -> BinaryOp.SUB;
      case SUB -> BinaryOp.ADD;
      case XOR, OR -> BinaryOp.XOR;
      case MUL -> BinaryOp.DIV_SIGNED;
      case SHIFT_LEFT -> BinaryOp.SHIFT_RIGHT_SIGNED;
      case SHIFT_RIGHT_SIGNED, SHIFT_RIGHT_UNSIGNED -> BinaryOp.SHIFT_LEFT;
      case ROTATE_LEFT -> BinaryOp.ROTATE_RIGHT;
      case ROTATE_RIGHT -> BinaryOp.ROTATE_LEFT;
      default -> null;
    };
  }
}
