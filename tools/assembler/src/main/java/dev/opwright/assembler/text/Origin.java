package dev.opwright.assembler.text;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import org.jspecify.annotations.Nullable;

/**
 * Characters to be read, and where they were written. All lines of a file share one; a line that a
 * macro has rewritten has its own, which lives only as long as something may report that line.
 *
 * @param offsets for each character and the end, its offset in the source; null if they are the
 *     same
 * @param trail the includes and macro calls that led here
 * @param scope the module or test that was open
 */
public record Origin(
    String chars,
    Source source,
    @SuppressWarnings("ArrayRecordComponent") int @Nullable [] offsets,
    @Nullable Trail trail,
    Diagnostic.@Nullable Related scope) {
  /** One include or call, and those around it. */
  public record Trail(Text place, String explanation) {}

  public static Origin of(Source source) {
    return new Origin(source.text(), source, null, null, null);
  }

  public Origin within(@Nullable Trail otherTrail, Diagnostic.@Nullable Related otherScope) {
    return otherTrail == trail && otherScope == scope
        ? this
        : new Origin(chars, source, offsets, otherTrail, otherScope);
  }

  /** Other characters in the same places. */
  public Origin withChars(String sameLength) {
    return new Origin(sameLength, source, offsets, trail, scope);
  }

  int sourceOffset(int at) {
    return offsets == null ? at : offsets[at];
  }
}
