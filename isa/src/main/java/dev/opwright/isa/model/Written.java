package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.util.SortedMap;

/** One way to write an operand. */
public sealed interface Written {
  /** A name for each of some values of the bits. */
  record Names(SortedMap<Long, String> byBits) implements Written {}

  /**
   * A number between two fixed texts.
   *
   * @param shown the number, from the operand's bits: its field, its value or any other formula
   */
  record Number(String before, Expr shown, Type type, NumberStyle style, String after)
      implements Written {}
}
