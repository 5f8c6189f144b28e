package dev.opwright.il;

/** Floats as bit patterns. */
final class Floats {
  private static final double TWO_TO_63 = 0x1p63;

  private Floats() {}

  static double value(Type type, long bits) {
    return type == Type.S ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  static long bits(Type type, double value) {
    return type == Type.S
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  static long toUnsigned(double value) {
    return value < TWO_TO_63 ? (long) value : (long) (value - TWO_TO_63) ^ Long.MIN_VALUE;
  }

  static long ofSigned(Type type, long value) {
    return type == Type.S ? bits(type, (float) value) : bits(type, (double) value);
  }

  static long ofUnsigned(Type type, long value) {
    if (value >= 0) {
      return ofSigned(type, value);
    }
    // Halving keeps the lowest bit, so that rounding happens once.
    return bits(type, 2 * value(type, ofSigned(type, value >>> 1 | (value & 1))));
  }
}
