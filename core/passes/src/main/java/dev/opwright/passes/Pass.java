package dev.opwright.passes;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A named step from one immutable value to another. Make one from a {@link Walk} and a rule, from a
 * function, or from other passes.
 *
 * @param <A> what it takes
 * @param <B> what it gives
 */
public interface Pass<A, B> {
  /** The name that observers and failures show. */
  String name();

  /** Runs the pass, and tells the observer of each single pass inside it. */
  B run(A input, Observer observer);

  /** Runs the pass unobserved. */
  default B run(A input) {
    return run(input, Observer.NONE);
  }

  /** The chain of this pass and the next, which may give another type. */
  default <C> Pass<A, C> then(Pass<? super B, ? extends C> next) {
    return new Chain<>(List.of(this, next));
  }

  /** A pass made of a plain function. */
  static <A, B> Pass<A, B> of(String name, Function<? super A, ? extends B> function) {
    return new Step<>(name) {
      @Override
      B apply(A input) {
        return function.apply(input);
      }
    };
  }

  /** A pass that looks at its input and hands it on. */
  static <T> Pass<T, T> checking(String name, Consumer<? super T> check) {
    return new Step<>(name) {
      @Override
      T apply(T input) {
        check.accept(input);
        return input;
      }
    };
  }

  /** The passes in order. With none, the input is the result. */
  static <T> Pass<T, T> chain(List<? extends Pass<T, T>> passes) {
    return new Chain<>(passes);
  }

  /**
   * Repeats a pass until the tree stops changing.
   *
   * @param bound the most rounds, counting the last, which changes nothing; beyond it the pass
   *     throws {@link NoFixedPointException}
   */
  static <T> Pass<T, T> fixedPoint(Pass<T, T> pass, Tree<T> tree, int bound) {
    return fixedPoint(
        pass,
        new BiPredicate<T, T>() {
          @Override
          public boolean test(T before, T after) {
            return tree.equal(before, after);
          }
        },
        bound);
  }

  /** The fixed point over any values: {@code same} says whether a round changed nothing. */
  static <T> Pass<T, T> fixedPoint(
      Pass<T, T> pass, BiPredicate<? super T, ? super T> same, int bound) {
    return new FixedPoint<>(pass, same, bound);
  }
}
