package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Type;
import java.util.SplittableRandom;

/**
 * All that one step depends on.
 *
 * @param inputs the instruction's fields, and then the value that each load of its code finds
 * @param state the registers, by slot
 */
record Sample(long[] inputs, long address, long[] state) {
  Sample at(long other) {
    return new Sample(inputs.clone(), other, state.clone());
  }

  /** Often a value at an edge, where carries, overflows and the special floats are. */
  static long value(SplittableRandom random, int width) {
    long edge = (random.nextBoolean() ? 0 : 1L << width - 1) + random.nextInt(-1, 2);
    long value =
        switch (random.nextInt(11)) {
          case 0, 1, 2, 3 -> edge;
          case 4 -> Type.mask(random.nextInt(width + 1)) << random.nextInt(width);
          case 5, 6 -> {
            int low = Math.max(1, width / 2);
            yield width < 16 ? edge : -1L * random.nextInt(2) << low ^ value(random, low);
          }
          // Ones below the sign: the largest floats, infinities, and both kinds of NaN.
          case 7 ->
              (-1L << width - 1 - random.nextInt(Math.min(width, 13))) + random.nextInt(-1, 2)
                  ^ (long) random.nextInt(2) << width - 1;
          default -> random.nextLong();
        };
    return value & Type.mask(width);
  }
}
