package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Type;
import java.util.OptionalLong;

/**
 * Legal values that are the bits of IEEE numbers, in the order of those numbers. That is not the
 * order of the bits: negative numbers run the other way.
 *
 * @param flipped what turns bits into the keys of {@code all}
 */
record RealValues(SortedValues all, int width, long flipped) {
  OptionalLong least() {
    return from(Type.mask(width), true);
  }

  OptionalLong most() {
    return from(sign() - 1, false);
  }

  /** The nearest legal value from {@code bits} on. */
  OptionalLong from(long bits, boolean upwards) {
    boolean awayFromZero = upwards == ((bits & sign()) == 0);
    OptionalLong found = withSameSign(bits, awayFromZero);
    return found.isPresent() || awayFromZero ? found : withSameSign(~bits & sign(), true);
  }

  private OptionalLong withSameSign(long bits, boolean awayFromZero) {
    return all.from(bits ^ flipped, awayFromZero).stream()
        .map(key -> key ^ flipped)
        .filter(found -> ((found ^ bits) & sign()) == 0)
        .findFirst();
  }

  private long sign() {
    return 1L << (width - 1);
  }
}
