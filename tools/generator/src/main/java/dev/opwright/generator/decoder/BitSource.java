package dev.opwright.generator.decoder;

import dev.opwright.generator.source.FormulaCode;
import dev.opwright.isa.tree.BitField;
import java.util.ArrayList;

/** The code that reads a rule's bits. */
interface BitSource {
  /** The instruction's own bytes. */
  BitSource INSTRUCTION = (offset, width) -> "peek(" + offset + ", " + width + ")";

  /** The instruction's bytes from the parameter {@code start}. */
  BitSource FROM_START = (offset, width) -> "peek(" + fromStart(offset) + ", " + width + ")";

  /** A {@code long} with the bits from an offset, which counts from the first and highest. */
  String read(int offset, int width);

  /** The parameter {@code bits}, which has {@code total} of them. */
  static BitSource parameter(int total) {
    return (offset, width) ->
        width == total ? "bits" : FormulaCode.slice("bits", total - offset - width, width);
  }

  static String fromStart(int offset) {
    return offset == 0 ? "start" : "start + " + offset;
  }

  /** A field that may be scattered. */
  default String read(BitField field) {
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
      case 0 -> "0L";
      case 1 -> parts.getFirst();
      default -> "(" + String.join(" | ", parts) + ")";
    };
  }
}
