package dev.opwright.passes;

import java.util.function.BiPredicate;

/** Repeats a pass until a round changes nothing. */
record FixedPoint<T>(Pass<T, T> pass, BiPredicate<? super T, ? super T> same, int bound)
    implements Pass<T, T> {
  FixedPoint {
    if (bound < 1) {
      throw new IllegalArgumentException("a fixed point needs at least one round, not " + bound);
    }
  }

  @Override
  public String name() {
    return pass.name();
  }

  @Override
  public T run(T input, Observer observer) {
    T before = input;
    for (int round = 0; round < bound; round++) {
      T after = pass.run(before, observer);
      if (after == before || same.test(before, after)) {
        return before;
      }
      before = after;
    }
    throw new NoFixedPointException(name(), bound);
  }
}
