package dev.opwright.backend.derive;

/**
 * What a pattern's flags tell. Each is a flag's unit times two, plus one if it is clear where the
 * thing holds; or {@link #NONE}.
 *
 * @param carryIn where it takes a carry, a borrow or a bit to shift in
 * @param carryOut where it leaves that for the next word
 * @param less whether a subtraction went below zero, with its operands read as signed
 * @param zero whether its result is zero
 * @param negative whether its result is negative
 */
public record Flags(int carryIn, int carryOut, int less, int zero, int negative) {
  public static final int NONE = -1;
  public static final Flags UNKNOWN = new Flags(NONE, NONE, NONE, NONE, NONE);

  static int of(int field, boolean inverted) {
    return 2 * (field - Fields.FLAG) + (inverted ? 1 : 0);
  }

  public static int unit(int flag) {
    return flag >> 1;
  }
}
