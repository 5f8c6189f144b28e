package dev.opwright.isa.behaviour;

/** Operations whose result has the width of their one operand. */
public enum UnaryOp {
  NOT,
  NEGATE,
  COUNT_ONES,
  /** The width, for zero. */
  LEADING_ZEROS,
  /** The width, for zero. */
  TRAILING_ZEROS,
  REVERSE_BITS;

  /** Computes on a zero-extended operand. */
  public long apply(long value, int width) {
    long result =
        switch (this) {
          case NOT -> ~value;
          case NEGATE -> -value;
          case COUNT_ONES -> Long.bitCount(value);
          case LEADING_ZEROS -> Long.numberOfLeadingZeros(value) - (64L - width);
          case TRAILING_ZEROS -> Math.min(width, Long.numberOfTrailingZeros(value));
          case REVERSE_BITS -> Long.reverse(value) >>> (64 - width);
        };
    return result & Type.mask(width);
  }
}
