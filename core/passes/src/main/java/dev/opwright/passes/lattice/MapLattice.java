package dev.opwright.passes.lattice;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Maps from any keys into a lattice of values, ordered key by key. */
public record MapLattice<K, V>(Lattice<V> values) implements Lattice<Mapping<K, V>> {
  @Override
  public Mapping<K, V> top() {
    return new Mapping<>(Map.of(), values.top());
  }

  @Override
  public Mapping<K, V> bottom() {
    return new Mapping<>(Map.of(), values.bottom());
  }

  @Override
  public boolean leq(Mapping<K, V> lower, Mapping<K, V> upper) {
    return values.leq(lower.otherwise(), upper.otherwise())
        && leqAt(lower.entries().keySet(), lower, upper)
        && leqAt(upper.entries().keySet(), lower, upper);
  }

  @Override
  public Mapping<K, V> join(Mapping<K, V> left, Mapping<K, V> right) {
    return combine(left, right, values::join);
  }

  @Override
  public Mapping<K, V> meet(Mapping<K, V> left, Mapping<K, V> right) {
    return combine(left, right, values::meet);
  }

  private boolean leqAt(Iterable<K> keys, Mapping<K, V> lower, Mapping<K, V> upper) {
    for (K key : keys) {
      if (!values.leq(lower.get(key), upper.get(key))) {
        return false;
      }
    }
    return true;
  }

  private Mapping<K, V> combine(
      Mapping<K, V> left, Mapping<K, V> right, BinaryOperator<V> operator) {
    Map<K, V> entries = new LinkedHashMap<>(left.entries());
    entries.putAll(right.entries());
    entries.replaceAll((key, _) -> operator.apply(left.get(key), right.get(key)));
    return new Mapping<>(entries, operator.apply(left.otherwise(), right.otherwise()));
  }
}
