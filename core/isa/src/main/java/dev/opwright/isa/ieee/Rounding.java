package dev.opwright.isa.ieee;

/** The rounding modes, in the order of their numbers in behaviours. */
public enum Rounding {
  NEAREST_EVEN,
  TOWARD_ZERO,
  TOWARD_NEGATIVE,
  TOWARD_POSITIVE,
  NEAREST_AWAY,
  /** An inexact result gets an odd last bit, so that it can be rounded again. */
  TO_ODD;

  /** The bits of a mode's number. */
  public static final int WIDTH = 3;

  private static final Rounding[] BY_NUMBER = values();

  /** The numbers past the last mode also stand for it. */
  public static Rounding of(int number) {
    return BY_NUMBER[Math.min(number, BY_NUMBER.length - 1)];
  }

  /**
   * Whether a magnitude that has been cut short goes up by one.
   *
   * @param odd its last bit
   * @param half the first bit that was cut off
   * @param sticky whether any later one was set
   */
  public boolean increments(boolean negative, boolean odd, boolean half, boolean sticky) {
    return switch (this) {
      case NEAREST_EVEN -> half && (sticky || odd);
      case TOWARD_ZERO -> false;
      case TOWARD_NEGATIVE -> negative && (half || sticky);
      case TOWARD_POSITIVE -> !negative && (half || sticky);
      case NEAREST_AWAY -> half;
      case TO_ODD -> !odd && (half || sticky);
    };
  }
}
