package dev.opwright.isa.behaviour;

import dev.opwright.isa.ieee.IntegerFormat;
import java.math.BigInteger;
import java.util.List;

/** A product, a quotient or a remainder of over 64 bits, with the meaning of its operator. */
public record WideOperation(BinaryOp op, int width) implements Primitive {
  @Override
  public List<Integer> operandWidths() {
    return List.of(width, width);
  }

  @Override
  public BigInteger apply(List<BigInteger> operands) {
    var format = new IntegerFormat(width, op == BinaryOp.DIV_SIGNED || op == BinaryOp.REM_SIGNED);
    BigInteger a = format.number(operands.getFirst());
    BigInteger b = format.number(operands.getLast());
    return format.bits(
        switch (op) {
          case MUL -> a.multiply(b);
          case DIV_SIGNED, DIV_UNSIGNED -> b.signum() == 0 ? BigInteger.ONE.negate() : a.divide(b);
          case REM_SIGNED, REM_UNSIGNED -> b.signum() == 0 ? a : a.remainder(b);
          default -> throw new IllegalStateException(op + " is done limb by limb");
        });
  }

  @Override
  public String text(List<String> operands) {
    return "((%s) %s (%s))".formatted(operands.getFirst(), op.symbol(), operands.getLast());
  }
}
