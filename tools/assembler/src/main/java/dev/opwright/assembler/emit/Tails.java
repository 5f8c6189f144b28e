package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;

/** Writes the bytes of tails, once their sizes are settled. */
final class Tails {
  private Tails() {}

  /** Writes a fragment's tail, or as many whole values of it as fit, into zeroed bytes. */
  static void render(Layout layout, PlacedFragment fragment, byte[] out, int from, int length) {
    if (fragment.encoding instanceof byte[] encoding) {
      System.arraycopy(encoding, 0, out, from, Math.min(length, encoding.length));
      return;
    }
    Area area = fragment.section().area();
    switch (fragment.tail()) {
      case Tail.Fill fill ->
          repeat(area, layout.evaluator.evaluate(fill.value()), fill.width(), out, from, length);
      case Tail.Align(_, _, _, Tail.Padding.Value(long value, int width)) ->
          repeat(area, value, width, out, from, length);
      case Tail.Align(_, _, _, Tail.Padding.Usual _), Tail.Align(_, _, _, Tail.Padding.BeforeCode _)
          when fragment.section().kind() == Section.Kind.CODE
              && area.memory().equals(layout.description.code()) ->
          layout.encodings.pad(out, from, from + length);
      case Tail.Leb128 number ->
          System.arraycopy(
              number.encode(layout.evaluator.evaluate(number.value()), length),
              0,
              out,
              from,
              length);
      case Tail.RelocationTable table -> {
        long base = layout.evaluator.evaluate(table.base());
        int step = 2 * area.memory().cellBytes();
        for (int index = 0; index < length / step; index++) {
          area.put(out, from + step * index, 2, layout.relocations.get(index) - base);
        }
      }
      case null, default -> {}
    }
  }

  static void repeat(Area area, long value, int width, byte[] out, int from, int length) {
    int step = width * area.memory().cellBytes();
    for (int at = 0; value != 0 && at + step <= length; at += step) {
      area.put(out, from + at, width, value);
    }
  }
}
