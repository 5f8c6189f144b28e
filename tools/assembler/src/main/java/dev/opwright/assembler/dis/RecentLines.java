package dev.opwright.assembler.dis;

import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Written;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of instructions that were seen before; real code repeats most of its instructions. A
 * text is kept only at its second sighting, so that bytes without repeats cost little.
 */
final class RecentLines {
  private static final int INDEX_BITS = 14;
  private static final int MAX_LENGTH = 7;

  private final long[] keys = new long[1 << INDEX_BITS];
  private final @Nullable String[] texts = new String[1 << INDEX_BITS];
  private final Map<Form, Boolean> relative = new IdentityHashMap<>();

  /** Where the text that is offered next belongs, or -1. */
  private int wanted = -1;

  @Nullable String find(byte[] bytes, int from, int length) {
    wanted = -1;
    if (length > MAX_LENGTH) {
      return null;
    }
    long key = length;
    for (int at = from; at < from + length; at++) {
      key = key << 8 | bytes[at] & 0xFF;
    }
    int index = (int) (key * 0x9E37_79B9_7F4A_7C15L >>> 64 - INDEX_BITS);
    if (keys[index] != key) {
      keys[index] = key;
      texts[index] = null;
      return null;
    }
    wanted = index;
    return texts[index];
  }

  /** Gives the text, from {@code start} on, of what was last looked for in vain. */
  void offer(@Nullable Form form, StringBuilder out, int start) {
    if (wanted >= 0 && (form == null || !relative.computeIfAbsent(form, RecentLines::isRelative))) {
      texts[wanted] = out.substring(start);
    }
  }

  static boolean isRelative(Form form) {
    return IntStream.range(0, form.operandCount())
        .anyMatch(
            slot ->
                form.operand(slot).number() instanceof Written.Number number
                    && Formulas.usesAddress(number.shown()));
  }
}
