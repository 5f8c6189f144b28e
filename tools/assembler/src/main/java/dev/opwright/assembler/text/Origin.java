package dev.opwright.assembler.text;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import org.jspecify.annotations.Nullable;

/**
 * Characters to be read, and where they were written. All lines of a file share one; a line that a
 * macro has rewritten has its own.
 *
 * @param rewritten null if the characters stand at the same offsets in the source
 * @param trail the includes and macro calls that led here
 * @param scope the module or test that was open
 */
public record Origin(
    String chars,
    Source source,
    @Nullable Rewritten rewritten,
    @Nullable Trail trail,
    Diagnostic.@Nullable Related scope) {
  /** One include, repeat or call of a macro, and those around it. */
  public record Trail(Origin origin, int start, int end, String explanation, boolean isCall) {
    public Trail(Text place, String explanation, boolean isCall) {
      this(place.origin(), place.start(), place.end(), explanation, isCall);
    }

    public Trail(Text place, String explanation) {
      this(place, explanation, false);
    }

    public Text place() {
      return new Text(origin, start, end);
    }
  }

  /** For each character and the end, its offset in the text that was rewritten. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Rewritten(Origin from, int[] offsets) {}

  public static Origin of(Source source) {
    return new Origin(source.text(), source, null, null, null);
  }

  public Origin within(@Nullable Trail otherTrail, Diagnostic.@Nullable Related otherScope) {
    if (otherTrail == trail && otherScope == scope) {
      return this;
    }
    Rewritten moved =
        rewritten == null
            ? null
            : new Rewritten(rewritten.from.within(otherTrail, otherScope), rewritten.offsets);
    return new Origin(chars, source, moved, otherTrail, otherScope);
  }

  /** Other characters in the same places. */
  public Origin withChars(String other) {
    return new Origin(other, source, rewritten, trail, scope);
  }

  /** Other characters, each with its offset in the text as it was written. */
  public Origin rewrittenAs(String other, int[] offsets) {
    return new Origin(other, source, new Rewritten(asWritten(), offsets), trail, scope);
  }

  /** The text before any rewriting, which {@link #sourceOffset} counts in. */
  public Origin asWritten() {
    return rewritten == null ? this : rewritten.from;
  }

  public int sourceOffset(int at) {
    return rewritten == null ? at : rewritten.offsets[at];
  }
}
