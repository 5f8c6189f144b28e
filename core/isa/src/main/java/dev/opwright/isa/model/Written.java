package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One way to write an operand. */
public sealed interface Written {
  /** A name for each of some values of the bits. */
  record Names(SortedMap<Long, String> byBits) implements Written {}

  /**
   * A number between two fixed texts.
   *
   * @param shown the number, from the operand's bits: its field, its value or any other formula
   * @param distance null unless the number is an offset, for which assembly may write a label
   */
  record Number(
      String before,
      Expr shown,
      Type type,
      NumberStyle style,
      String after,
      @Nullable Distance distance)
      implements Written {
    public Number(String before, Expr shown, Type type, NumberStyle style, String after) {
      this(before, shown, type, style, after, null);
    }
  }

  /**
   * A number {@code n}, read as signed, leads to {@code bias + (n << shift)} from the statement.
   */
  record Distance(long bias, int shift) {}
}
