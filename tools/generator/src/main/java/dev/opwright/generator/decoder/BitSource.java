package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Language;
import dev.opwright.isa.model.BitField;
import java.util.ArrayList;
import java.util.function.BiFunction;

/** The code that reads a rule's bits. */
record BitSource(Language language, BiFunction<Integer, Integer, String> reader) {
  /** The instruction's own bytes. */
  static BitSource instruction(Language language) {
    return new BitSource(language, (offset, width) -> language.method("peek", offset, width));
  }

  /** The instruction's bytes from the parameter {@code start}. */
  static BitSource fromStart(Language language) {
    return new BitSource(
        language, (offset, width) -> language.method("peek", fromStart(offset), width));
  }

  /** The parameter {@code bits}, which has {@code total} of them. */
  static BitSource parameter(Language language, int total) {
    return new BitSource(
        language,
        (offset, width) ->
            width == total ? "bits" : language.slice("bits", total - offset - width, width));
  }

  /** The bits from an offset, which counts from the first and highest. */
  String read(int offset, int width) {
    return reader.apply(offset, width);
  }

  static String fromStart(int offset) {
    return offset == 0 ? "start" : "start + " + offset;
  }

  /** A field that may be scattered. */
  String read(BitField field) {
    var parts = new ArrayList<String>();
    for (int first = 0; first < field.width(); ) {
      int end = first + 1;
      while (end < field.width() && field.position(end) == field.position(end - 1) + 1) {
        end++;
      }
      String run = read(field.position(first), end - first);
      parts.add(end == field.width() ? run : "(" + run + " << " + (field.width() - end) + ")");
      first = end;
    }
    return switch (parts.size()) {
      case 0 -> language.number(0);
      case 1 -> parts.getFirst();
      default -> "(" + String.join(" | ", parts) + ")";
    };
  }
}
