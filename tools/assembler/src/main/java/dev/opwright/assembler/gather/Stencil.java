package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/**
 * A line of a body, with holes where its arguments go. It is found by letting the dialect expand
 * the line once, with one private character for each argument.
 */
final class Stencil {
  private static final char FIRST_HOLE = '\ue000';
  static final int MAX_HOLES = 0x1000;
  private static final int MAX_LENGTH = 512;

  /** The line as the dialect has expanded it; null if that has changed nothing. */
  private final char @Nullable [] chars;

  /** For each of those characters and the end, where it was written. */
  private final int[] offsets;

  private final int[] holes;

  // The line as it was last filled. Mostly the next arguments are as long, and only they change.
  private final int[] lengths;
  private final int[] starts;
  private char[] filled = {};
  private int[] filledOffsets = {};

  private Stencil(char @Nullable [] chars, int[] offsets, int[] holes) {
    this.chars = chars;
    this.offsets = offsets;
    this.holes = holes;
    this.lengths = new int[holes.length];
    this.starts = new int[holes.length];
  }

  /** Null if the expansion depends on more than the arguments. */
  static @Nullable Stencil of(Text line, String[] parameters, long count, Context context) {
    for (int at = line.start(); at < line.end(); at++) {
      if (line.at(at) >= FIRST_HOLE) {
        return null;
      }
    }
    var marks = new HashMap<String, String>();
    for (int at = 0; at < parameters.length; at++) {
      marks.put(parameters[at], String.valueOf((char) (FIRST_HOLE + at)));
    }
    MacroRule rule = context.dialect.macros;
    Text marked = rule.expand(line, marks, count, context);
    if (count >= 0
        && !rule.expand(line, marks, count + 1, context).toString().equals(marked.toString())) {
      return null;
    }
    if (marked == line || !(marked.origin().rewritten() instanceof Origin.Rewritten made)) {
      return new Stencil(null, new int[0], new int[0]);
    }
    char[] chars = marked.chars().toCharArray();
    int[] holes = new int[chars.length];
    int found = 0;
    for (int at = 0; at < chars.length; at++) {
      if (chars[at] >= FIRST_HOLE) {
        holes[found++] = at;
      }
    }
    return new Stencil(chars, made.offsets(), Arrays.copyOf(holes, found));
  }

  /** The line with its arguments; null if that is long, and so must be checked. */
  @Nullable Text fill(Text line, String[] values) {
    if (chars == null) {
      return line;
    }
    boolean fits = filledOffsets.length > 0;
    for (int at = 0; at < holes.length; at++) {
      fits &= lengths[at] == values[chars[holes[at]] - FIRST_HOLE].length();
    }
    if (!fits && !layOut(chars, values)) {
      return null;
    }
    for (int at = 0; at < holes.length; at++) {
      values[chars[holes[at]] - FIRST_HOLE].getChars(0, lengths[at], filled, starts[at]);
    }
    return new Text(line.origin().rewrittenAs(new String(filled), filledOffsets), 0, filled.length);
  }

  /** Leaves room for arguments as long as these; false if the line would be long. */
  private boolean layOut(char[] marked, String[] values) {
    long length = (long) marked.length - holes.length;
    for (int hole : holes) {
      length += values[marked[hole] - FIRST_HOLE].length();
    }
    if (length > MAX_LENGTH) {
      return false;
    }
    filled = new char[(int) length];
    filledOffsets = new int[filled.length + 1];
    int to = 0;
    for (int at = 0, hole = 0; at < marked.length; at++) {
      int count = 1;
      if (marked[at] < FIRST_HOLE) {
        filled[to] = marked[at];
      } else {
        count = values[marked[at] - FIRST_HOLE].length();
        starts[hole] = to;
        lengths[hole++] = count;
      }
      for (; count > 0; count--) {
        filledOffsets[to++] = offsets[at];
      }
    }
    filledOffsets[to] = offsets[marked.length];
    return true;
  }
}
