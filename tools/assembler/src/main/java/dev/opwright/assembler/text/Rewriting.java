package dev.opwright.assembler.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Replaces parts of a line, from left to right, and remembers where each character was written. */
public final class Rewriting {
  /** The most characters in a rewritten line. */
  public static final int MAX_LENGTH = 1 << 16;

  private final Text line;
  private @Nullable StringBuilder chars;
  private int[] offsets = {};
  private int copiedTo;

  public Rewriting(Text line) {
    this.line = line;
    this.copiedTo = line.start();
  }

  public void replace(int from, int to, String replacement) {
    StringBuilder out = copyTo(from, replacement.length());
    int at = out.length();
    Arrays.fill(offsets, at, at + replacement.length(), line.origin().sourceOffset(from));
    out.append(replacement);
    copiedTo = to;
  }

  /** Where the last replacement ends. */
  public int position() {
    return copiedTo;
  }

  /** The line itself, if nothing was replaced. */
  public Text result() {
    if (chars == null) {
      return line;
    }
    StringBuilder out = copyTo(line.end(), 0);
    Origin old = line.origin();
    offsets[out.length()] = old.sourceOffset(line.end());
    return new Text(old.rewrittenAs(out.toString(), offsets), 0, out.length());
  }

  private StringBuilder copyTo(int position, int more) {
    StringBuilder out =
        chars == null ? new StringBuilder(line.end() - line.start() + more + 2) : chars;
    int needed = out.length() + line.end() - copiedTo + more + 2;
    if (needed > MAX_LENGTH) {
      throw line.mistake(
          AsmCode.ENDLESS,
          "this line grows past " + MAX_LENGTH + " characters when it is expanded");
    }
    if (needed > offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(needed, offsets.length * 2));
    }
    if (chars == null && !line.startsLine()) {
      // What did not stand in the first column must not come to.
      offsets[0] = line.origin().sourceOffset(line.start());
      out.append(' ');
    }
    chars = out;
    Origin origin = line.origin();
    for (int at = out.length(), from = copiedTo; from < position; at++, from++) {
      offsets[at] = origin.sourceOffset(from);
    }
    out.append(origin.chars(), copiedTo, Math.max(copiedTo, position));
    copiedTo = Math.max(copiedTo, position);
    return out;
  }
}
