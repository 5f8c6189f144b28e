package dev.opwright.generator.export;

import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An operand whose number is a constant plus its bits, each with a power of two as its weight.
 *
 * @param weights from the field's lowest bit; that of a sign bit is negative
 * @param typeWidth if the number may be written with either sign, its width; otherwise 0
 */
record Placement(long base, List<Long> weights, int typeWidth) {
  /** Fields up to this wide are checked in full, and wider ones with as many samples. */
  private static final int CHECKED_BITS = 12;

  /** Null if the operand's number is anything else. */
  static @Nullable Placement of(Operand operand, Written.Number number) {
    if (number.style().notation() == NumberStyle.Notation.FLOAT) {
      return null;
    }
    LongUnaryOperator shown =
        bits -> number.type().number(Formulas.evaluate(number.shown(), bits, 0, 0));
    long base = shown.applyAsLong(0);
    List<Long> weights =
        IntStream.range(0, operand.width())
            .mapToObj(bit -> shown.applyAsLong(1L << bit) - base)
            .toList();
    boolean either = number.type().sign() == Type.Sign.EITHER;
    var placement = new Placement(base, weights, either ? number.type().width() : 0);
    var random = new Random(0);
    for (int round = 0; round < 1 << CHECKED_BITS; round++) {
      long bits =
          (operand.width() <= CHECKED_BITS ? round : random.nextLong())
              & Type.mask(operand.width());
      long sum = 0;
      long back = 0;
      for (int bit = 0; bit < operand.width(); bit++) {
        sum += (bits >>> bit & 1) * weights.get(bit);
        back |= (shown.applyAsLong(bits) - base >>> placement.position(bit) & 1) << bit;
      }
      if (base + sum != shown.applyAsLong(bits) || back != bits) {
        return null;
      }
    }
    return placement;
  }

  private int position(int bit) {
    return Long.numberOfTrailingZeros(weights.get(bit));
  }

  /** The field, from a number. */
  String field(String number) {
    String offset = base == 0 ? number : "(" + number + " - (" + base + "))";
    return runs((low, count) -> moved(offset, position(low), count, low), " | ");
  }

  /** Whether a number is not the one that its field stands for. */
  String misfits(String number, String field) {
    String sum =
        "(("
            + base
            + ") + "
            + runs(
                (low, count) ->
                    "(" + moved(field, low, count, 0) + " * (" + weights.get(low) + "))",
                " + ")
            + ")";
    String differs = "(" + number + " != " + sum + ")";
    if (typeWidth == 0 || typeWidth == Long.SIZE) {
      return differs;
    }
    long span = 1L << typeWidth;
    return "(%s && ((%s != (%s - %s)) || (%s < %s)))"
        .formatted(differs, number, sum, span, sum, span / 2);
  }

  /** A term for each run of bits whose weights double. */
  private String runs(BiFunction<Integer, Integer, String> term, String between) {
    var terms = new StringJoiner(between).setEmptyValue("0");
    for (int low = 0; low < weights.size(); ) {
      int end = low + 1;
      while (end < weights.size() && weights.get(end) == 2 * weights.get(end - 1)) {
        end++;
      }
      terms.add(term.apply(low, end - low));
      low = end;
    }
    return terms.toString();
  }

  /** The {@code count} bits of a value from bit {@code from}, placed at bit {@code to}. */
  static String moved(String value, int from, int count, int to) {
    String shifted = from == 0 ? value : "(" + value + " >> " + from + ")";
    String bits = "(" + shifted + " & 0x" + Long.toHexString(Type.mask(count)) + ")";
    return to == 0 ? bits : "(" + bits + " << " + to + ")";
  }
}
