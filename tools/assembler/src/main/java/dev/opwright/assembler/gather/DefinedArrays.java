package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the uses of arrays of text: {@code NAME[INDEX]} is an item, and {@code NAME[#]} their
 * number.
 */
public final class DefinedArrays {
  /** Items may name other items, but not for ever. */
  private static final int MAX_USES_A_LINE = 256;

  private DefinedArrays() {}

  /** The line, with items in the place of their uses. */
  static Text apply(Text line, Context context) {
    Text text = line;
    for (int uses = 0; uses < MAX_USES_A_LINE; uses++) {
      Text name = context.substitution.arrays.isEmpty() ? null : lastUse(text, context);
      if (name == null) {
        return text;
      }
      int close = text.chars().indexOf(']', name.end(), text.end());
      if (close < 0) {
        throw name.mistake(AsmCode.SYNTAX, "expected `]` after the index");
      }
      var rewriting = new Rewriting(text);
      rewriting.replace(
          name.start(), close + 1, item(name, text.trimmed(name.end() + 1, close), context));
      text = context.substitution.applyDefines(rewriting.result());
    }
    throw line.after(line.start())
        .mistake(AsmCode.ENDLESS, "an array in this line stands for itself");
  }

  /** The last use in the first statement has no other in its index. */
  private static @Nullable Text lastUse(Text line, Context context) {
    Text found = null;
    int limit = context.syntax.endOfStatement(line, context.statements.first(line).body().start());
    for (int at = line.start(); at < limit; ) {
      int end = context.syntax.endOfWord(line, at);
      if (end > at
          && line.at(end) == '['
          && context.substitution.arrays.containsKey(
              context.substitution.key(line.part(at, end).toString()))) {
        found = line.part(at, end);
      }
      at = end > at ? end : context.syntax.step(line, at);
    }
    return found;
  }

  /** The text that {@code NAME[INDEX]} stands for. */
  public static String item(Text name, Text index, Context context) {
    List<String> items = context.substitution.array(name.toString());
    if (index.is("#")) {
      return Integer.toString(items.size());
    }
    long position = context.decide(index, name);
    if (position < 0 || position >= items.size()) {
      throw index.mistake(
          AsmCode.OUT_OF_RANGE,
          "%s has %d items, so none has the index %d"
              .formatted(name.quoted(), items.size(), position));
    }
    return items.get((int) position);
  }
}
