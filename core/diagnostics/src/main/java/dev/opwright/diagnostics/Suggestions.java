package dev.opwright.diagnostics;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the name that a user probably meant. */
public final class Suggestions {
  private static final int MAX_NAME = 80;

  private Suggestions() {}

  /** A remedy of the form "did you mean `x`?", or null if no name is close. */
  public static @Nullable String didYouMean(String typed, Iterable<String> known) {
    String best = closest(typed, known);
    return best == null ? null : "did you mean `" + best + "`?";
  }

  /** The suggestion if a name is close, or else {@code otherwise}. */
  public static String didYouMean(String typed, Iterable<String> known, String otherwise) {
    String suggestion = didYouMean(typed, known);
    return suggestion == null ? otherwise : suggestion;
  }

  /** The closest name within about one edit in three letters; ties go by the alphabet. */
  public static @Nullable String closest(String typed, Iterable<String> known) {
    if (typed.length() > MAX_NAME) {
      return null;
    }
    String folded = typed.toLowerCase(Locale.ROOT);
    String best = null;
    int limit = Math.min(typed.length() - 1, Math.max(1, typed.length() / 3));
    for (String name : known) {
      if (Math.abs(name.length() - typed.length()) > limit || name.equals(typed)) {
        continue;
      }
      int edits = distance(folded, name.toLowerCase(Locale.ROOT));
      if (edits < limit || (edits == limit && (best == null || name.compareTo(best) < 0))) {
        best = name;
        limit = edits;
      }
    }
    return best;
  }

  /** Edit distance, with a swap of neighbours counted as one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
