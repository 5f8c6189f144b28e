package dev.opwright.isa.inverse;

import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/**
 * The values of a function, in order. It speaks in keys: values whose sign bit is flipped if they
 * are signed, so that keys compare unsigned.
 */
interface SortedValues {
  /** The nearest key from {@code key} on, upwards or downwards. */
  OptionalLong from(long key, boolean upwards);

  /** The neighbours in a rising sequence whose indices run from 0 to {@code last}, unsigned. */
  static SortedValues in(long last, LongUnaryOperator keyAt) {
    return (key, upwards) -> {
      long low = 0;
      long high = last;
      while (low != high) {
        long half = (high - low) >>> 1;
        long middle = upwards ? low + half : high - half;
        int order = Long.compareUnsigned(keyAt.applyAsLong(middle), key);
        if (upwards ? order < 0 : order <= 0) {
          low = upwards ? middle + 1 : middle;
        } else {
          high = upwards ? middle : middle - 1;
        }
      }
      long found = keyAt.applyAsLong(low);
      int order = Long.compareUnsigned(found, key);
      return (upwards ? order >= 0 : order <= 0) ? OptionalLong.of(found) : OptionalLong.empty();
    };
  }
}
