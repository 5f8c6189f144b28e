package dev.opwright.isa.encode;

import org.jspecify.annotations.Nullable;

/** A map from words, in any letter case, that looks up a part of a text without copying it. */
public final class WordTable<V> {
  private record Entry<V>(int hash, char[] word, V value, @Nullable Entry<V> next) {}

  private @Nullable Entry<V>[] buckets = newBuckets(256);
  private int size;

  @SuppressWarnings("unchecked")
  private static <V> @Nullable Entry<V>[] newBuckets(int count) {
    return (Entry<V>[]) new Entry<?>[count];
  }

  /** Adds a character to the hash of a word, which starts at 0. */
  static int mix(int hash, char c) {
    return hash * 131 + (c | 0x20);
  }

  private static int hash(String text, int from, int to) {
    int hash = 0;
    for (int at = from; at < to; at++) {
      hash = mix(hash, text.charAt(at));
    }
    return hash;
  }

  public @Nullable V get(String text, int from, int to) {
    return get(text, from, to, hash(text, from, to));
  }

  @Nullable V get(String text, int from, int to, int hash) {
    for (var entry = buckets[hash & buckets.length - 1]; entry != null; entry = entry.next) {
      char[] word = entry.word;
      int at = 0;
      if (entry.hash == hash && word.length == to - from) {
        while (at < word.length && word[at] == SyntaxTrie.fold(text.charAt(from + at))) {
          at++;
        }
        if (at == word.length) {
          return entry.value;
        }
      }
    }
    return null;
  }

  /** Adds a word that is not yet there. */
  public void put(String word, V value) {
    if (++size > buckets.length / 2) {
      var old = buckets;
      buckets = newBuckets(4 * old.length);
      for (var first : old) {
        for (var entry = first; entry != null; entry = entry.next) {
          add(entry.hash, entry.word, entry.value);
        }
      }
    }
    char[] folded = word.toCharArray();
    for (int at = 0; at < folded.length; at++) {
      folded[at] = SyntaxTrie.fold(folded[at]);
    }
    add(hash(word, 0, word.length()), folded, value);
  }

  private void add(int hash, char[] word, V value) {
    int index = hash & buckets.length - 1;
    buckets[index] = new Entry<>(hash, word, value, buckets[index]);
  }
}
