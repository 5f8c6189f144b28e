package dev.opwright.isa.tree;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.Locale;

/** What Edigen calls a strategy: a change to a field before it is printed. The width stays. */
public enum Transform {
  /** A field that is not whole bytes keeps the highest bits of its reversed bytes. */
  REVERSE_BYTES,
  BIT_REVERSE,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  ABSOLUTE;

  /** Whether a field of this width counts as signed: only one that fills a Java number does. */
  public static boolean isSigned(int width) {
    return width == Integer.SIZE || width == Long.SIZE;
  }

  /** As a description spells it. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Expr apply(Expr field) {
    int width = field.width();
    Expr one = Exprs.constant(width, 1);
    return switch (this) {
      case REVERSE_BYTES -> reverseBytes(field);
      case BIT_REVERSE -> Exprs.unary(UnaryOp.REVERSE_BITS, field);
      case SHIFT_LEFT -> Exprs.binary(BinaryOp.SHIFT_LEFT, field, one);
      case SHIFT_RIGHT -> Exprs.binary(BinaryOp.SHIFT_RIGHT_UNSIGNED, field, one);
      case ABSOLUTE ->
          isSigned(width)
              ? Exprs.select(
                  Exprs.slice(field, width - 1, 1), Exprs.unary(UnaryOp.NEGATE, field), field)
              : field;
    };
  }

  private static Expr reverseBytes(Expr field) {
    int whole = Math.ceilDiv(field.width(), 8) * 8;
    Expr padded = Exprs.resize(field, whole, false);
    Expr reversed = Exprs.slice(padded, 0, 8);
    for (int low = 8; low < whole; low += 8) {
      reversed = Exprs.concat(reversed, Exprs.slice(padded, low, 8));
    }
    return Exprs.slice(reversed, whole - field.width(), field.width());
  }
}
