package dev.opwright.isa.encode;

import dev.opwright.isa.model.Operand;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches as a {@link Matcher} does, but searches only once for each shape of statement. A shape is
 * the sequence of tokens, with all numbers alike, all labels alike, and all registers alike that
 * the same operands take. It is for one thread.
 */
public final class ShapeMatcher {
  private static final int MAX_TOKENS = 24;
  private static final int MAX_SHAPES = 50_000;
  private static final int MAX_NUMBERED = 10_000;

  /** Kinds of token below these are single characters. */
  private static final int NUMBER = 128;

  private static final int NAME = 129;

  /**
   * A word that means something to the templates or to expressions.
   *
   * @param bits what it stands for in each operand, if other words are of its kind
   * @param number from 1 up if it has bits, and otherwise 0
   */
  private record Word(int kind, long @Nullable [] bits, int number) {}

  private record Known(
      int hash, int[] kinds, Set<String> optionsOff, @Nullable Shape shape, @Nullable Known next) {}

  private final Matcher matcher;
  private final SyntaxTrie trie;
  private final ExpressionScanner scanner;
  private final WordTable<Word> words = new WordTable<>();
  private final Map<Operand, Integer> columns = new HashMap<>();
  private final @Nullable Known[] shapes = new Known[1 << 12];
  private int shapeCount;
  private int kindCount = NAME + 1;

  /** The tokens of the statement at hand. */
  final int[] starts = new int[MAX_TOKENS + 1];

  final int[] ends = new int[MAX_TOKENS];
  private final int[] kinds = new int[MAX_TOKENS];
  private final long[] @Nullable [] bits = new long[MAX_TOKENS][];
  private int count;
  private int nameCount;

  /** The numbers of the statement's names, as the digits of one; -1 if there are over two. */
  int names;

  /** {@code reserved} has the words that the scanner does not read as it reads any other name. */
  public ShapeMatcher(Matcher matcher, ExpressionScanner scanner, Set<String> reserved) {
    this.matcher = matcher;
    this.trie = matcher.trie;
    this.scanner = scanner;
    trie.names()
        .values()
        .forEach(
            byOperand ->
                byOperand
                    .keySet()
                    .forEach(operand -> columns.putIfAbsent(operand, columns.size())));
    var kindByOperands = new HashMap<Set<Operand>, Integer>();
    trie.names()
        .forEach(
            (name, byOperand) -> {
              if (!trie.glues()
                  && !trie.literals().contains(name)
                  && !reserved.contains(name)
                  && !Character.isDigit(name.charAt(0))) {
                long[] values = new long[columns.size()];
                byOperand.forEach((operand, value) -> values[column(operand)] = value);
                words.put(
                    name,
                    new Word(
                        kindByOperands.computeIfAbsent(byOperand.keySet(), _ -> kindCount++),
                        values,
                        ++nameCount));
              }
            });
    Stream.concat(trie.words().stream(), reserved.stream()).forEach(this::ownKind);
  }

  private Word ownKind(String text) {
    Word word = words.get(text, 0, text.length());
    if (word == null) {
      word = new Word(kindCount++, null, 0);
      words.put(text, word);
    }
    return word;
  }

  public @Nullable Match match(String text, int start, int end, Set<String> optionsOff) {
    Shape shape = readTokens(text, start, end) ? shape(text, start, end, optionsOff) : null;
    Match match = shape == null ? null : shape.apply(this);
    return match != null ? match : matcher.match(text, start, end, scanner, optionsOff);
  }

  /** False if the statement has something whose kind alone does not say how it is read. */
  private boolean readTokens(String text, int start, int end) {
    int found = 0;
    names = 0;
    for (int at = start; at < end; ) {
      char c = text.charAt(at);
      if (c <= ' ') {
        at++;
        continue;
      } else if (found == MAX_TOKENS || c >= 128 || c == '"' || c == '\'') {
        return false;
      }
      int from = at++;
      int kind = c;
      if (SyntaxTrie.isWord(c)) {
        int hash = WordTable.mix(0, c);
        for (char more; at < end && SyntaxTrie.isWord(more = text.charAt(at)); at++) {
          hash = WordTable.mix(hash, more);
        }
        Word word = words.get(text, from, at, hash);
        kind = word != null ? word.kind : otherKind(text, from, at, found);
        bits[found] = word == null ? null : word.bits;
        if (word != null && word.number > 0) {
          names =
              names < 0 || names > nameCount || nameCount > MAX_NUMBERED
                  ? -1
                  : names * (nameCount + 1) + word.number;
        }
      } else {
        bits[found] = null;
      }
      if (kind < 0) {
        return false;
      }
      starts[found] = from;
      ends[found] = at;
      kinds[found++] = kind;
    }
    starts[found] = end;
    count = found;
    return true;
  }

  /** The kind of a word that no template spells whole; -1 if some might in parts. */
  private int otherKind(String text, int from, int to, int position) {
    char first = text.charAt(from);
    if (position == 0) {
      String word = text.substring(from, to);
      return matcher.startsStatement(word) && kindCount < MAX_SHAPES ? ownKind(word).kind : -1;
    }
    if (trie.dotsFollowNumbers() && text.indexOf('.', from, to) >= 0) {
      return -1;
    }
    for (int end = from + 1; trie.glues() && end < to; end++) {
      if (words.get(text, from, end) != null) {
        return -1;
      }
    }
    return first >= '0' && first <= '9' ? NUMBER : first == '.' && to == from + 1 ? first : NAME;
  }

  private @Nullable Shape shape(String text, int start, int end, Set<String> optionsOff) {
    int hash = 0;
    for (int at = 0; at < count; at++) {
      hash = hash * 1021 + kinds[at];
    }
    int index = (hash ^ hash >>> 15) & shapes.length - 1;
    for (Known known = shapes[index]; known != null; known = known.next) {
      if (known.hash == hash && known.optionsOff.equals(optionsOff) && hasKinds(known.kinds)) {
        return known.shape;
      }
    }
    Match match =
        shapeCount == MAX_SHAPES
            ? null
            : matcher.matchAnyNames(text, start, end, scanner, optionsOff);
    Shape shape = match == null ? null : Shape.of(match, this);
    if (match != null) {
      shapes[index] =
          new Known(hash, Arrays.copyOf(kinds, count), optionsOff, shape, shapes[index]);
      shapeCount++;
    }
    return shape;
  }

  private boolean hasKinds(int[] others) {
    boolean same = others.length == count;
    for (int at = 0; same && at < count; at++) {
      same = others[at] == kinds[at];
    }
    return same;
  }

  /** The token that starts at a position, or one past the last for the end; otherwise -1. */
  int startingAt(int position) {
    return Math.max(-1, Arrays.binarySearch(starts, 0, count + 1, position));
  }

  int endingAt(int position) {
    return Math.max(-1, Arrays.binarySearch(ends, 0, count, position));
  }

  int column(Operand operand) {
    return columns.getOrDefault(operand, -1);
  }

  /** Whether other names are of a token's kind. */
  boolean varies(int token) {
    return bits[token] != null;
  }

  long bits(int token, int column) {
    return Objects.requireNonNull(bits[token])[column];
  }
}
