package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Division;
import dev.opwright.isa.wide.Sum;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.typing.DataType.Kind;
import dev.opwright.readers.vadl.typing.Val.Vec;
import dev.opwright.readers.vadl.typing.Val.Whole;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;

/** VADL's operators, on values that have been read. */
record Arithmetic(Casts casts) {
  private static final Set<String> COMPARISONS = Set.of("=", "!=", "<", "<=", ">", ">=");
  private static final Set<String> NEED_ONE_SIGN =
      Set.of("<", "<=", ">", ">=", "/", "%", "+|", "-|");
  private static final int MAX_CONSTANT_BITS = 1 << 14;

  Val unary(String operator, Val of, Span span) {
    if (operator.equals("!")) {
      return truth(casts.condition(of, span).not());
    }
    boolean negates = operator.equals("-");
    if (of instanceof Whole(BigInteger number, _)) {
      return Whole.of(negates ? number.negate() : number.not());
    }
    Vec vec = casts.vector(of, span);
    return new Vec(negates ? vec.bits().negate() : vec.bits().not(), vec.type());
  }

  static Vec truth(Wide bit) {
    return new Vec(bit, DataType.BOOL);
  }

  Val binary(String operator, Val left, Val right, Span span) {
    if (left instanceof Val.Text || right instanceof Val.Text) {
      return strings(operator, casts.phrase(left, span), casts.phrase(right, span), span);
    }
    if (operator.equals("&&") || operator.equals("||")) {
      Wide first = casts.condition(left, span);
      Wide second = casts.condition(right, span);
      return truth(operator.equals("&&") ? first.and(second) : first.or(second));
    }
    if (left instanceof Whole a && right instanceof Whole b) {
      return constant(operator, a.value(), b.value(), span);
    }
    if (Set.of("<<", ">>", "<<>", "<>>").contains(operator)) {
      Vec of = casts.vector(left, span);
      return new Vec(
          of.bits().shift(shiftOp(operator, of.type().isSigned()), amount(right, of, span)),
          of.type());
    }
    if (operator.equals("*#") && !Casts.isUntyped(left) && !Casts.isUntyped(right)) {
      return mixedProduct(casts.vector(left, span), casts.vector(right, span), span);
    }
    DataType type = common(left, right, NEED_ONE_SIGN.contains(operator), span);
    if (COMPARISONS.contains(operator)) {
      return truth(compare(operator, left, right, type, span));
    }
    return sized(operator, casts.bits(left, type, span), casts.bits(right, type, span), type, span);
  }

  private Val strings(String operator, SymbolicString left, SymbolicString right, Span span) {
    if (operator.equals("+")) {
      return new Val.Text(SymbolicString.sequence(List.of(left, right), span));
    }
    if ((operator.equals("=") || operator.equals("!="))
        && left instanceof SymbolicString.Literal
        && right instanceof SymbolicString.Literal) {
      return casts.constant(
          left.equals(right) == operator.equals("=") ? BigInteger.ONE : BigInteger.ZERO,
          DataType.BOOL);
    }
    throw IsaCode.MISUSE.refusal(
        span, "`" + operator + "` does not apply to these strings", "join strings with +");
  }

  /** The type in which two values meet. Plain bits take the sign of the other side. */
  DataType common(Val left, Val right, boolean oneSign, Span span) {
    DataType a = casts.vector(left, span).type();
    DataType b = casts.vector(right, span).type();
    if (a.kind() == Kind.NUMBER || b.kind() == Kind.NUMBER) {
      return b.kind() != Kind.NUMBER || (a.kind() == Kind.NUMBER && b.width() > a.width()) ? b : a;
    }
    boolean clash = isNumeric(a) && isNumeric(b) && a.kind() != b.kind();
    if (a.width() != b.width() || (clash && oneSign)) {
      throw IsaCode.WIDTH.refusal(
          span,
          "one side is %s, but the other is %s".formatted(a, b),
          "cast one of them with `as`");
    }
    return clash ? DataType.bits(a.width()) : isNumeric(b) ? b : a;
  }

  private static boolean isNumeric(DataType type) {
    return type.kind() == Kind.SIGNED || type.kind() == Kind.UNSIGNED;
  }

  private Wide compare(String operator, Val left, Val right, DataType type, Span span) {
    int needed = Math.max(bitsOf(left), bitsOf(right));
    // A constant beyond the other side's range compares by its value.
    boolean beyond = needed > type.width();
    DataType wide =
        beyond ? DataType.of(type.isSigned() ? Kind.SIGNED : Kind.UNSIGNED, needed + 1) : type;
    Wide a = casts.bits(beyond ? casts.cast(left, wide, span) : left, wide, span);
    Wide b = casts.bits(beyond ? casts.cast(right, wide, span) : right, wide, span);
    boolean signed = type.isSigned();
    return switch (operator) {
      case "=" -> a.equal(b);
      case "!=" -> a.equal(b).not();
      case "<" -> a.less(b, signed);
      case ">" -> b.less(a, signed);
      case "<=" -> b.less(a, signed).not();
      default -> a.less(b, signed).not();
    };
  }

  private static int bitsOf(Val value) {
    return value instanceof Whole(BigInteger number, _) && number.signum() > 0
        ? number.bitLength()
        : 0;
  }

  private Vec mixedProduct(Vec left, Vec right, Span span) {
    DataType type = common(left, right, false, span);
    return product(
        left.bits(),
        (isNumeric(left.type()) ? left.type() : type).isSigned(),
        right.bits(),
        (isNumeric(right.type()) ? right.type() : type).isSigned(),
        span);
  }

  static Vec product(Wide a, boolean aSigned, Wide b, boolean bSigned, Span span) {
    int width = DataType.checkedWidth(2L * a.width(), span);
    return new Vec(
        a.multiplyLong(aSigned, b, bSigned),
        DataType.of(aSigned || bSigned ? Kind.SIGNED : Kind.UNSIGNED, width));
  }

  static Vec sized(String operator, Wide a, Wide b, DataType type, Span span) {
    boolean signed = type.isSigned();
    if (operator.equals("*#")) {
      return product(a, signed, b, signed, span);
    }
    Wide result =
        switch (operator) {
          case "+" -> a.add(b);
          case "-" -> a.subtract(b);
          case "*" -> a.multiply(b);
          case "/" -> Division.of(a, b, signed).quotient();
          case "%" -> Division.of(a, b, signed).remainder();
          case "&" -> a.and(b);
          case "|" -> a.or(b);
          case "^" -> a.xor(b);
          case "+|" -> Sum.of(a, b, null).saturated(a, signed, false);
          case "-|" -> Sum.difference(a, b, null).saturated(a, signed, true);
          default ->
              throw Findings.unsupported(
                  span, "the operator `" + operator + "`", "compare with each member");
        };
    return new Vec(result, type);
  }

  static BinaryOp shiftOp(String operator, boolean signed) {
    return switch (operator) {
      case "<<" -> BinaryOp.SHIFT_LEFT;
      case "<<>" -> BinaryOp.ROTATE_LEFT;
      case "<>>" -> BinaryOp.ROTATE_RIGHT;
      default -> signed ? BinaryOp.SHIFT_RIGHT_SIGNED : BinaryOp.SHIFT_RIGHT_UNSIGNED;
    };
  }

  /** The amount of a shift, which wraps at the width of what is shifted. */
  Wide amount(Val given, Vec shifted, Span span) {
    int width = shifted.type().width();
    if (given instanceof Whole(BigInteger number, _)) {
      return casts
          .constant(number.mod(BigInteger.valueOf(width)), DataType.bits(width > 256 ? 16 : 8))
          .bits();
    }
    Wide amount = casts.vector(given, span).bits();
    if (amount.width() < 31 && 1 << amount.width() <= width) {
      return amount;
    }
    if (width > 1 && Integer.bitCount(width) == 1) {
      return amount.slice(0, Integer.numberOfTrailingZeros(width));
    }
    Wide rest = Division.of(amount, amount.like(width), false).remainder();
    return rest.slice(0, Math.min(rest.width(), Integer.SIZE));
  }

  private Val constant(String operator, BigInteger a, BigInteger b, Span span) {
    if (COMPARISONS.contains(operator)) {
      int order = a.compareTo(b);
      boolean holds =
          operator.equals("!=")
              ? order != 0
              : operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
      return casts.constant(holds ? BigInteger.ONE : BigInteger.ZERO, DataType.BOOL);
    }
    if (b.signum() == 0 && (operator.equals("/") || operator.equals("%"))) {
      throw IsaCode.MISUSE.refusal(span, "this divides by zero", "use another divisor");
    }
    casts.typer().graph.spend((a.bitLength() + b.bitLength()) / 256);
    BigInteger result =
        switch (operator) {
          case "+", "+|" -> a.add(b);
          case "-", "-|" -> a.subtract(b);
          case "*", "*#" -> a.multiply(b);
          case "/" -> a.divide(b);
          case "%" -> a.remainder(b);
          case "&" -> a.and(b);
          case "|" -> a.or(b);
          case "^" -> a.xor(b);
          case "<<" -> a.shiftLeft(casts.within(Whole.of(b), 0, MAX_CONSTANT_BITS, "shift", span));
          case ">>" -> a.shiftRight(casts.within(Whole.of(b), 0, MAX_CONSTANT_BITS, "shift", span));
          default ->
              throw IsaCode.WIDTH.refusal(
                  span, "`" + operator + "` needs a width", "cast its left side with `as`");
        };
    if (result.bitLength() > MAX_CONSTANT_BITS) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span, "this constant is over " + MAX_CONSTANT_BITS + " bits", "use a smaller one");
    }
    return Whole.of(result);
  }
}
