package dev.opwright.isa.encode;

import dev.opwright.isa.model.Operand;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The words that mean something to the templates or to expressions, in any letter case. Registers
 * that the same operands take are of one kind, and any other word is of its own.
 */
final class Vocabulary {
  /** A key holds all the characters of a word that has no more than these. */
  private static final int CHARACTERS_IN_KEY = 9;

  /**
   * @param bits what it stands for in each operand, if other words are of its kind
   * @param number from 1 up if it has bits, and otherwise 0
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Word(long key, char[] text, int kind, long @Nullable [] bits, int number) {}

  private final Map<Operand, Integer> columns = new HashMap<>();
  private @Nullable Word[] table = new Word[1 << 10];
  private int size;
  private int kindCount = Tokens.NAME + 1;
  private int nameCount;

  /** {@code reserved} has the words that expressions do not read as they read any other name. */
  Vocabulary(SyntaxTrie trie, Set<String> reserved) {
    for (Map<Operand, Long> byOperand : trie.names().values()) {
      for (Operand operand : byOperand.keySet()) {
        columns.putIfAbsent(operand, columns.size());
      }
    }
    var kinds = new HashMap<Set<Operand>, Integer>();
    for (Map.Entry<String, Map<Operand, Long>> entry : trie.names().entrySet()) {
      String name = entry.getKey();
      if (!trie.glues()
          && !trie.literals().contains(name)
          && !reserved.contains(name)
          && !Character.isDigit(name.charAt(0))) {
        long[] bits = new long[columns.size()];
        for (Map.Entry<Operand, Long> inOperand : entry.getValue().entrySet()) {
          bits[column(inOperand.getKey())] = inOperand.getValue();
        }
        Integer kind = kinds.putIfAbsent(entry.getValue().keySet(), kindCount);
        char[] text = folded(name);
        add(
            new Word(
                key(text, 0, text.length),
                text,
                kind != null ? kind : kindCount++,
                bits,
                ++nameCount));
      }
    }
    for (String word : trie.words()) {
      ownKind(word);
    }
    for (String word : reserved) {
      ownKind(word);
    }
  }

  /** Gives a word a kind of its own, unless it is known. */
  Word ownKind(String written) {
    char[] text = folded(written);
    long key = key(text, 0, text.length);
    Word word = find(key, text, 0, text.length);
    if (word == null) {
      word = new Word(key, text, kindCount++, null, 0);
      add(word);
    }
    return word;
  }

  int size() {
    return size;
  }

  /** Where an operand is among the bits of a word. */
  int column(Operand operand) {
    return columns.getOrDefault(operand, -1);
  }

  private static char[] folded(String word) {
    char[] text = word.toCharArray();
    for (int at = 0; at < text.length; at++) {
      text[at] = SyntaxTrie.fold(text[at]);
    }
    return text;
  }

  /** Adds a character in lower case to a key, which starts at 0. */
  static long extend(long key, int folded) {
    return key << 7 | folded;
  }

  static long key(char[] chars, int from, int to) {
    long key = 0;
    for (int at = from; at < to; at++) {
      key = extend(key, SyntaxTrie.fold(chars[at]));
    }
    return key;
  }

  @Nullable Word find(long key, char[] chars, int from, int to) {
    @Nullable Word[] words = table;
    for (int slot = slot(key); ; slot++) {
      Word word = words[slot & words.length - 1];
      if (word == null
          || word.key == key
              && word.text.length == to - from
              && (to - from <= CHARACTERS_IN_KEY || isAt(word, chars, from))) {
        return word;
      }
    }
  }

  private static boolean isAt(Word word, char[] chars, int from) {
    int at = 0;
    while (at < word.text.length && word.text[at] == SyntaxTrie.fold(chars[from + at])) {
      at++;
    }
    return at == word.text.length;
  }

  private static int slot(long key) {
    return (int) (key * 0x9E37_79B9_7F4A_7C15L >>> 40);
  }

  private void add(Word word) {
    if (++size > table.length / 4) {
      @Nullable Word[] old = table;
      table = new Word[4 * old.length];
      for (Word other : old) {
        if (other != null) {
          place(other);
        }
      }
    }
    place(word);
  }

  private void place(Word word) {
    int slot = slot(word.key);
    while (table[slot & table.length - 1] != null) {
      slot++;
    }
    table[slot & table.length - 1] = word;
  }
}
