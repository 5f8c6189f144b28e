package dev.opwright.generator.export;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.List;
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
record LinearOperand(long base, List<Long> weights, int typeWidth) {

  /** Null unless the operand's number is proved to be that. */
  static @Nullable LinearOperand of(Operand operand, Written.Number number) {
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
    var placement = new LinearOperand(base, weights, either ? number.type().width() : 0);
    Expr field = new Expr.Field(0, operand.width());
    Expr offset =
        Exprs.binary(
            BinaryOp.SUB,
            Exprs.resize(number.shown(), 64, number.type().isSigned()),
            Exprs.constant(64, base));
    Expr sum = Exprs.constant(64, 0);
    Expr holds = Exprs.TRUE;
    for (int bit = 0; bit < operand.width(); bit++) {
      if (weights.get(bit) == 0) {
        return null;
      }
      Expr set = Exprs.slice(field, bit, 1);
      sum =
          Exprs.binary(
              BinaryOp.ADD,
              sum,
              Exprs.select(set, Exprs.constant(64, weights.get(bit)), Exprs.constant(64, 0)));
      holds = Exprs.and(holds, Exprs.equal(set, Exprs.slice(offset, placement.position(bit), 1)));
    }
    try {
      return Prover.proves(Exprs.and(holds, Exprs.equal(sum, offset))) ? placement : null;
    } catch (Gates.TooHard _) {
      return null;
    }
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
