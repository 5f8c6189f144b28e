package dev.opwright.passes.lattice;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An immutable map with a value for every key: an element of a {@link MapLattice}.
 *
 * @param entries the keys whose value is not {@code otherwise}
 * @param otherwise the value of every other key
 */
public record Mapping<K, V>(Map<K, V> entries, V otherwise) {
  /** Copies the entries, without those that say nothing. */
  public Mapping {
    Map<K, V> copy = new LinkedHashMap<>(entries);
    copy.values().removeAll(Collections.singleton(otherwise));
    entries = Collections.unmodifiableMap(copy);
  }

  /** The key's value. */
  public V get(K key) {
    return entries.getOrDefault(key, otherwise);
  }

  /** A copy in which the key has this value. */
  public Mapping<K, V> with(K key, V value) {
    Map<K, V> copy = new LinkedHashMap<>(entries);
    copy.put(key, value);
    return new Mapping<>(copy, otherwise);
  }
}
