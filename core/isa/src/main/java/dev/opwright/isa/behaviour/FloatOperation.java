package dev.opwright.isa.behaviour;

import dev.opwright.isa.ieee.Arithmetic;
import dev.opwright.isa.ieee.Flags;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import dev.opwright.isa.ieee.Rounding;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * The value or the flags of an IEEE operation. If it rounds, its last operand is the number of a
 * {@link Rounding}.
 *
 * @param from the format of its operands
 * @param to the format of its value; for a comparison, one unsigned bit
 */
public record FloatOperation(Kind kind, NumberFormat from, NumberFormat to, Part part)
    implements Primitive {

  /** The operations, with their names in behaviours. {@link Arithmetic} defines them. */
  public enum Kind {
    ADD("fadd", 2),
    SUBTRACT("fsub", 2),
    MULTIPLY("fmul", 2),
    DIVIDE("fdiv", 2),
    SQUARE_ROOT("fsqrt", 1),
    FUSED_MULTIPLY_ADD("fma", 3),
    ROUND_TO_INTEGRAL("fround", 1),
    /** Between two floats, or a float and an integer. */
    CONVERT("fconvert", 1),
    REMAINDER("frem", 2),
    EQUAL("feq", 2),
    LESS("flt", 2),
    AT_MOST("fle", 2);

    public final String spelling;

    /** The operands that are numbers. */
    public final int arity;

    Kind(String spelling, int arity) {
      this.spelling = spelling;
      this.arity = arity;
    }

    public boolean rounds() {
      return compareTo(REMAINDER) < 0;
    }

    public boolean compares() {
      return compareTo(EQUAL) >= 0;
    }
  }

  /** What of the result a formula stands for. */
  public enum Part {
    VALUE,
    /** The bits of {@link Flags}. */
    FLAGS
  }

  @Override
  public List<Integer> operandWidths() {
    var widths = new ArrayList<>(Collections.nCopies(kind.arity, from.width()));
    if (kind.rounds()) {
      widths.add(Rounding.WIDTH);
    }
    return widths;
  }

  @Override
  public int width() {
    return part == Part.FLAGS ? Flags.WIDTH : to.width();
  }

  @Override
  public BigInteger apply(List<BigInteger> operands) {
    Arithmetic.Result result = result(operands);
    return part == Part.FLAGS ? BigInteger.valueOf(result.flags()) : result.bits();
  }

  private Arithmetic.Result result(List<BigInteger> operands) {
    Rounding mode = Rounding.of(kind.rounds() ? operands.getLast().intValue() : 0);
    var arithmetic =
        new Arithmetic(to instanceof FloatFormat real ? real : (FloatFormat) from, mode);
    BigInteger a = operands.getFirst();
    return switch (kind) {
      case ADD -> arithmetic.add(a, operands.get(1));
      case SUBTRACT -> arithmetic.subtract(a, operands.get(1));
      case MULTIPLY -> arithmetic.multiply(a, operands.get(1));
      case DIVIDE -> arithmetic.divide(a, operands.get(1));
      case SQUARE_ROOT -> arithmetic.squareRoot(a);
      case FUSED_MULTIPLY_ADD -> arithmetic.fusedMultiplyAdd(a, operands.get(1), operands.get(2));
      case ROUND_TO_INTEGRAL -> arithmetic.roundToIntegral(a);
      case CONVERT ->
          to instanceof IntegerFormat whole
              ? arithmetic.toInteger(whole, a)
              : arithmetic.from(from, a);
      case REMAINDER -> arithmetic.remainder(a, operands.get(1));
      case EQUAL -> arithmetic.equal(a, operands.get(1));
      case LESS, AT_MOST -> arithmetic.less(a, operands.get(1), kind == Kind.AT_MOST);
    };
  }

  @Override
  public String text(List<String> operands) {
    return "%s(%s, %s).%s"
        .formatted(
            kind.spelling,
            kind == Kind.CONVERT ? from + ", " + to : from,
            String.join(", ", operands),
            part.name().toLowerCase(Locale.ROOT));
  }
}
