package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import org.jspecify.annotations.Nullable;

/** The commonest access function: a field, extended and shifted left. Its inverse is two steps. */
record ShiftedField(int fieldBits, boolean signed, int shift, int width) {
  /** Null for any other function. */
  static @Nullable ShiftedField of(Expr function) {
    return switch (function) {
      case Expr.Field field -> new ShiftedField(field.width(), false, 0, field.width());
      case Expr.Extend(Expr inner, int wider, boolean bySign)
          when of(inner) instanceof ShiftedField it && (it.isWhole() || it.signed == bySign) ->
          new ShiftedField(it.fieldBits, bySign, it.shift, wider);
      case Expr.Concat(Expr high, Expr low, int wider)
          when Exprs.is(low, 0) && of(high) instanceof ShiftedField it ->
          new ShiftedField(it.fieldBits, it.signed, it.shift + low.width(), wider);
      case Expr.Binary(var op, Expr left, Expr.Const(_, long by), int same)
          when op == BinaryOp.SHIFT_LEFT
              && of(left) instanceof ShiftedField it
              && by >= 0
              && by <= same - it.fieldBits - it.shift ->
          new ShiftedField(it.fieldBits, it.signed, it.shift + (int) by, same);
      default -> null;
    };
  }

  /** Whether it has not been extended yet. */
  private boolean isWhole() {
    return fieldBits + shift == width;
  }

  long field(long value) {
    return value >>> shift & Type.mask(fieldBits);
  }

  long value(long field) {
    return (signed ? Type.signExtend(field, fieldBits) : field) << shift & Type.mask(width);
  }
}
