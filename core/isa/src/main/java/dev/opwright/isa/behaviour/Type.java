package dev.opwright.isa.behaviour;

/** A width, and how those bits read as a number. The methods on numbers are for up to 64 bits. */
public record Type(int width, Sign sign) {
  public static final Type BIT = unsigned(1);

  /** The widest value of a description. */
  public static final int MAX_WIDTH = 1024;

  /** How bits read as a number. */
  public enum Sign {
    UNSIGNED,
    SIGNED,
    /** Unsigned in behaviours, but assembly may also write it as a negative number. */
    EITHER
  }

  public static Type unsigned(int width) {
    return new Type(width, Sign.UNSIGNED);
  }

  public static Type signed(int width) {
    return new Type(width, Sign.SIGNED);
  }

  /** A mask of the low {@code width} bits. */
  public static long mask(int width) {
    return width >= 64 ? -1L : (1L << width) - 1;
  }

  public static long signExtend(long bits, int width) {
    return bits << (64 - width) >> (64 - width);
  }

  public boolean isSigned() {
    return sign == Sign.SIGNED;
  }

  /** The number that the bits stand for. */
  public long number(long bits) {
    return isSigned() ? signExtend(bits, width) : bits;
  }

  /** Whether a number written in assembly is one of this type. */
  public boolean holds(long number) {
    boolean asSigned = signExtend(number, width) == number;
    boolean asUnsigned = (number & mask(width)) == number;
    return switch (sign) {
      case UNSIGNED -> asUnsigned;
      case SIGNED -> asSigned;
      case EITHER -> asSigned || asUnsigned;
    };
  }

  @Override
  public String toString() {
    return switch (sign) {
      case UNSIGNED -> "u" + width;
      case SIGNED -> "s" + width;
      case EITHER -> "i" + width;
    };
  }
}
