package dev.opwright.isa.encode;

import dev.opwright.isa.encode.Vocabulary.Word;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tokens of the statement at hand, each with its kind. See {@link ShapeMatcher}. */
public final class Tokens {
  /** Kinds of token below these are single characters. */
  static final int NUMBER = 128;

  static final int NAME = 129;

  private static final int MAX_TOKENS = 24;
  private static final int MAX_WORDS = 50_000;

  // The classes of characters. That of a word's character is the character, in lower case.
  private static final byte STOP = 0;
  private static final byte SPACE = 1;
  private static final byte SIGN = 2;

  private static final char END = 0xFFFF;
  private static final byte[] IN_STATEMENT = classes("");

  final int[] starts = new int[MAX_TOKENS + 1];
  final int[] ends = new int[MAX_TOKENS];
  final int[] kinds = new int[MAX_TOKENS];
  final Vocabulary vocabulary;
  int count;

  /** Of the kinds. */
  int hash;

  private final Matcher matcher;
  private final boolean splitsWords;
  private final @Nullable Word[] words = new Word[MAX_TOKENS];
  private char[] chars = new char[128];

  /** The position of the first of the characters in their text. */
  private int base;

  Tokens(Matcher matcher, Vocabulary vocabulary) {
    this.matcher = matcher;
    this.vocabulary = vocabulary;
    this.splitsWords = matcher.trie.dotsFollowNumbers() || matcher.trie.glues();
  }

  /**
   * Classes of characters by which {@link #read} stops at these marks, beside quotes and all that
   * is not ASCII.
   */
  public static byte[] classes(String stops) {
    byte[] classes = new byte[128];
    for (char c = 0; c < classes.length; c++) {
      classes[c] = c <= ' ' ? SPACE : SyntaxTrie.isWord(c) ? (byte) SyntaxTrie.fold(c) : SIGN;
    }
    for (char c : (stops + "\"'").toCharArray()) {
      if (c < classes.length) {
        classes[c] = STOP;
      }
    }
    return classes;
  }

  /** Takes a part of a text, and gives its characters. They end with one that is not ASCII. */
  public char[] load(String text, int start, int end) {
    if (end - start >= chars.length) {
      chars = new char[2 * (end - start)];
    }
    text.getChars(start, end, chars, 0);
    chars[end - start] = END;
    base = start;
    return chars;
  }

  /** False if the statement has something whose kind alone does not say how it is read. */
  boolean readStatement(String text, int start, int end) {
    load(text, start, end);
    int stop = read(start, IN_STATEMENT);
    if (stop < 0 && count == 0 && vocabulary.size() < MAX_WORDS) {
      // A mnemonic may be put together from several pieces.
      String word = text.substring(starts[0], ends[0]);
      if (matcher.startsStatement(word)) {
        vocabulary.ownKind(word);
        stop = read(start, IN_STATEMENT);
      }
    }
    return stop == end;
  }

  /**
   * Reads what was loaded, from a position in its text on.
   *
   * @return where it has stopped; -1 at an unknown first word, or if the tokens make no shape
   */
  public int read(int from, byte[] classes) {
    char[] text = chars;
    int found = 0;
    int mixed = 0;
    int at = from - base;
    while (true) {
      char c = text[at];
      int type = c < classes.length ? classes[c] : STOP;
      if (type == SPACE) {
        at++;
        continue;
      } else if (type == STOP) {
        break;
      } else if (found == MAX_TOKENS) {
        count = found;
        return -1;
      }
      int start = at;
      int kind = c;
      Word word = null;
      if (type == SIGN) {
        at++;
      } else {
        long key = 0;
        do {
          key = Vocabulary.extend(key, type);
          c = text[++at];
          type = c < classes.length ? classes[c] : STOP;
        } while (type > SIGN);
        word = vocabulary.find(key, text, start, at);
        kind = word != null ? word.kind() : found == 0 ? -1 : otherKind(start, at);
      }
      starts[found] = base + start;
      ends[found] = base + at;
      if (kind < 0) {
        count = found;
        return -1;
      } else if (word != null) {
        words[found] = word;
      }
      kinds[found++] = kind;
      mixed = mixed * 1021 + kind;
    }
    starts[found] = base + at;
    count = found;
    hash = mixed ^ mixed >>> 15;
    return base + at;
  }

  /** The kind of a word that no template spells whole; -1 if some might in parts. */
  private int otherKind(int from, int to) {
    if (splitsWords && mayBeSplit(from, to)) {
      return -1;
    }
    char first = chars[from];
    return first >= '0' && first <= '9' ? NUMBER : first == '.' && to == from + 1 ? first : NAME;
  }

  private boolean mayBeSplit(int from, int to) {
    long key = 0;
    for (int at = from; at < to; at++) {
      key = Vocabulary.extend(key, SyntaxTrie.fold(chars[at]));
      if (matcher.trie.dotsFollowNumbers() && chars[at] == '.'
          || matcher.trie.glues()
              && at + 1 < to
              && vocabulary.find(key, chars, from, at + 1) != null) {
        return true;
      }
    }
    return false;
  }

  public int count() {
    return count;
  }

  /** Where a token starts. One past the last starts where reading has stopped. */
  public int start(int token) {
    return starts[token];
  }

  public int end(int token) {
    return ends[token];
  }

  /** Whether other words are of a token's kind, and it is no number. */
  public boolean isOneOfMany(int token) {
    return kinds[token] == NAME || isRegister(token);
  }

  boolean isRegister(int token) {
    return kinds[token] > NAME && word(token).bits() != null;
  }

  /** The word of a token whose kind is above {@link #NAME}. */
  Word word(int token) {
    return Objects.requireNonNull(words[token]);
  }

  /** The token that starts at a position, or one past the last for the end; otherwise -1. */
  int startingAt(int position) {
    return Math.max(-1, Arrays.binarySearch(starts, 0, count + 1, position));
  }

  int endingAt(int position) {
    return Math.max(-1, Arrays.binarySearch(ends, 0, count, position));
  }
}
