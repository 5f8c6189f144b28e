package dev.opwright.isa.encode;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches as a {@link Matcher} does, but searches only once for each shape of statement. A shape is
 * the sequence of tokens, with all numbers alike, all labels alike, and all registers alike that
 * the same operands take. It is for one thread.
 */
public final class ShapeMatcher {
  private static final int MAX_SHAPES = 50_000;
  private static final char HOLE_AS_SIGN = 0x7F;

  private record Known(
      int hash, int[] kinds, Set<String> optionsOff, @Nullable Shape shape, @Nullable Known next) {}

  private final Matcher matcher;
  private final ExpressionScanner scanner;
  private final Tokens tokens;
  private final @Nullable Known[] shapes;
  private int shapeCount;

  /** {@code reserved} has the words that the scanner does not read as it reads any other name. */
  public ShapeMatcher(Matcher matcher, ExpressionScanner scanner, Set<String> reserved) {
    this(matcher, scanner, new Tokens(matcher, new Vocabulary(matcher.trie, reserved)), 1 << 12);
  }

  /** {@code slots} is a power of two, and more than the shapes that are expected. */
  ShapeMatcher(Matcher matcher, ExpressionScanner scanner, Tokens tokens, int slots) {
    this.matcher = matcher;
    this.scanner = scanner;
    this.tokens = tokens;
    this.shapes = new Known[slots];
  }

  /** Those of the statement at hand. Each match replaces them. */
  public Tokens tokens() {
    return tokens;
  }

  public @Nullable Match match(String text, int start, int end, Set<String> optionsOff) {
    return match(tokens.readStatement(text, start, end), text, start, end, scanner, optionsOff);
  }

  /** Matches a line of an alias. Its holes must be those of all others that this has matched. */
  @Nullable Match match(Statement line, Set<String> optionsOff) {
    String text = line.toString();
    boolean hasShape =
        tokens.readStatement(text.replace(Statement.HOLE, HOLE_AS_SIGN), 0, text.length());
    return match(hasShape, text, 0, text.length(), line, optionsOff);
  }

  private @Nullable Match match(
      boolean hasShape,
      String text,
      int start,
      int end,
      ExpressionScanner reader,
      Set<String> optionsOff) {
    Shape shape = null;
    if (hasShape) {
      shape =
          find(optionsOff) instanceof Known known
              ? known.shape
              : learn(matcher.matchAnyNames(text, start, end, reader, optionsOff), optionsOff);
    }
    Match match = shape == null ? null : shape.apply(tokens);
    return match != null ? match : matcher.match(text, start, end, reader, optionsOff);
  }

  /** The shape of the tokens, if a statement of that shape has been matched. */
  public @Nullable Shape known(Set<String> optionsOff) {
    Known known = find(optionsOff);
    return known == null ? null : known.shape;
  }

  @SuppressWarnings("ReferenceEquality") // It spares the call.
  private @Nullable Known find(Set<String> optionsOff) {
    int hash = tokens.hash;
    int[] kinds = tokens.kinds;
    for (Known known = shapes[hash & shapes.length - 1]; known != null; known = known.next) {
      int[] others = known.kinds;
      if (known.hash == hash && others.length == tokens.count) {
        int at = 0;
        while (at < others.length && others[at] == kinds[at]) {
          at++;
        }
        if (at == others.length
            && (known.optionsOff == optionsOff || known.optionsOff.equals(optionsOff))) {
          return known;
        }
      }
    }
    return null;
  }

  private @Nullable Shape learn(@Nullable Match match, Set<String> optionsOff) {
    if (match == null || shapeCount == MAX_SHAPES) {
      return null;
    }
    Shape shape = Shape.of(shapeCount++, match, tokens);
    int index = tokens.hash & shapes.length - 1;
    shapes[index] =
        new Known(
            tokens.hash,
            Arrays.copyOf(tokens.kinds, tokens.count),
            optionsOff,
            shape,
            shapes[index]);
    return shape;
  }
}
