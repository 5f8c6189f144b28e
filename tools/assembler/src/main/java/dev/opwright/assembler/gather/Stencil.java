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

  /** The line as the dialect has expanded it; null if that has changed nothing. */
  private final char @Nullable [] chars;

  /** For each of those characters and the end, where it was written. */
  private final int[] offsets;

  private final int[] holes;

  private Stencil(char @Nullable [] chars, int[] offsets, int[] holes) {
    this.chars = chars;
    this.offsets = offsets;
    this.holes = holes;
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
  @Nullable Text fill(Text line, String[] values, char[] buffer) {
    if (chars == null) {
      return line;
    }
    int length = chars.length - holes.length;
    for (int hole : holes) {
      length += values[chars[hole] - FIRST_HOLE].length();
    }
    if (length > buffer.length) {
      return null;
    }
    int[] written = new int[length + 1];
    int to = 0;
    for (int at = 0; at < chars.length; at++) {
      char c = chars[at];
      if (c < FIRST_HOLE) {
        buffer[to] = c;
        written[to++] = offsets[at];
        continue;
      }
      String value = values[c - FIRST_HOLE];
      for (int index = 0; index < value.length(); index++) {
        buffer[to] = value.charAt(index);
        written[to++] = offsets[at];
      }
    }
    written[length] = offsets[chars.length];
    return new Text(line.origin().rewrittenAs(new String(buffer, 0, length), written), 0, length);
  }
}
