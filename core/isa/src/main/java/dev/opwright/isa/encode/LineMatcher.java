package dev.opwright.isa.encode;

import dev.opwright.isa.model.Alias;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches the lines of aliases. A line is matched again for each choice of registers, so once many
 * have been, it goes by shapes.
 */
final class LineMatcher {
  /** A short program needs no more searches than it would take to make the vocabulary. */
  private static final int SEARCHES_BEFORE_SHAPES = 32;

  private static final int SLOTS_FOR_A_LINE = 16;

  private final Matcher matcher;

  /** Each line has its own, since its holes mean something of their own. */
  private final Map<Alias.Line, ShapeMatcher> shapes = new IdentityHashMap<>();

  private @Nullable Tokens tokens;
  private int searches;

  LineMatcher(Matcher matcher) {
    this.matcher = matcher;
  }

  synchronized @Nullable Match match(Alias.Line line, Statement statement, Set<String> optionsOff) {
    if (tokens == null && ++searches <= SEARCHES_BEFORE_SHAPES) {
      return statement.match(matcher, optionsOff);
    } else if (tokens == null) {
      tokens = new Tokens(matcher, new Vocabulary(matcher.trie, Set.of()));
    }
    ShapeMatcher own = shapes.get(line);
    if (own == null) {
      own = new ShapeMatcher(matcher, statement, tokens, SLOTS_FOR_A_LINE);
      shapes.put(line, own);
    }
    return own.match(statement, optionsOff);
  }
}
