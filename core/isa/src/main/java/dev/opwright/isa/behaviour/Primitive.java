package dev.opwright.isa.behaviour;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** An operation that formulas hold whole, since it would take thousands of the others. */
public sealed interface Primitive permits FloatOperation, WideOperation {
  /** The widths of its operands. */
  List<Integer> operandWidths();

  /** The width of its result. */
  int width();

  /** Computes on the operands' bits. */
  BigInteger apply(List<BigInteger> operands);

  /** How a behaviour would write it. */
  String text(List<String> operands);

  /** The result's 64 bits from {@code low} up, given each operand's {@link Limbs} in turn. */
  default long apply(long[] limbs, int low) {
    var operands = new ArrayList<BigInteger>();
    int at = 0;
    for (int width : operandWidths()) {
      operands.add(Limbs.join(limbs, at, Limbs.count(width)));
      at += Limbs.count(width);
    }
    return apply(operands).shiftRight(low).longValue();
  }
}
