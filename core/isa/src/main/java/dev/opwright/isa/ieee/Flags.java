package dev.opwright.isa.ieee;

/** The exceptions that an operation signals, as bits. Tininess is detected after rounding. */
public final class Flags {
  public static final int INEXACT = 1;
  public static final int UNDERFLOW = 2;
  public static final int OVERFLOW = 4;
  public static final int DIVIDE_BY_ZERO = 8;
  public static final int INVALID = 16;
  public static final int WIDTH = 5;

  private Flags() {}
}
