package dev.opwright.cli.launch;

import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * {@link Prelinker} calls these in place of the JDK's methods of the same names. Those make
 * serializable lambdas, which the AOT cache leaves out.
 */
public final class Comparators {
  private Comparators() {}

  public static <T, U extends Comparable<U>> Comparator<T> comparing(Function<T, U> key) {
    return (a, b) -> key.apply(a).compareTo(key.apply(b));
  }

  public static <T, U> Comparator<T> comparing(Function<T, U> key, Comparator<U> order) {
    return (a, b) -> order.compare(key.apply(a), key.apply(b));
  }

  public static <T> Comparator<T> comparingInt(ToIntFunction<T> key) {
    return (a, b) -> Integer.compare(key.applyAsInt(a), key.applyAsInt(b));
  }

  public static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {
    return (a, b) -> Long.compare(key.applyAsLong(a), key.applyAsLong(b));
  }

  public static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key) {
    return (a, b) -> Double.compare(key.applyAsDouble(a), key.applyAsDouble(b));
  }

  public static <K, V extends Comparable<V>> Comparator<Map.Entry<K, V>> comparingByValue() {
    return (a, b) -> a.getValue().compareTo(b.getValue());
  }

  public static <T> Comparator<T> thenComparing(Comparator<T> first, Comparator<T> second) {
    return (a, b) -> {
      int order = first.compare(a, b);
      return order != 0 ? order : second.compare(a, b);
    };
  }

  public static <T, U extends Comparable<U>> Comparator<T> thenComparing(
      Comparator<T> first, Function<T, U> key) {
    return thenComparing(first, comparing(key));
  }

  public static <T> Comparator<T> thenComparingInt(Comparator<T> first, ToIntFunction<T> key) {
    return thenComparing(first, comparingInt(key));
  }

  public static <T> Comparator<T> thenComparingLong(Comparator<T> first, ToLongFunction<T> key) {
    return thenComparing(first, comparingLong(key));
  }
}
