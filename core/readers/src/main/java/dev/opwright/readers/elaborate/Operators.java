package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.elaborate.Value.Int;
import dev.opwright.readers.elaborate.Value.Unsized;
import java.math.BigInteger;
import java.util.Set;

/** The operators, on values that have been read. */
final class Operators {
  /** A value, and where it was written. */
  record Side(Value value, Span span) {}

  private static final Set<String> NEED_ONE_SIGN = Set.of("<", "<=", ">", ">=", "/", "%");
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=");

  /** Constants are kept to this many bits. */
  private static final int MAX_CONSTANT_BITS = 2 * Type.MAX_WIDTH;

  private Operators() {}

  static Value unary(String operator, Side of, Code code) {
    if (operator.equals("!")) {
      return new Bits(Exprs.not(Conversions.fit(of.value, Type.BIT, of.span, code)), Type.BIT);
    }
    UnaryOp op = operator.equals("-") ? UnaryOp.NEGATE : UnaryOp.NOT;
    if (of.value instanceof Int(BigInteger number)) {
      return new Int(op == UnaryOp.NEGATE ? number.negate() : number.not());
    }
    if (of.value instanceof Unsized unsized) {
      return new Unsized(type -> Exprs.unary(op, unsized.in().apply(type)));
    }
    Bits bits = Conversions.bits(of.value, of.span, code);
    var result = new Bits(Exprs.unary(op, bits.expr()), bits.type());
    return code.exact == null ? result : code.exact.unary(op, bits, result, code);
  }

  static Value binary(String operator, Side left, Side right, Code code) {
    Value result = typed(operator, left, right, code);
    return code.exact != null && result instanceof Bits bits && !operator.equals("++")
        ? code.exact.binary(operator, left.value, right.value, bits, code)
        : result;
  }

  private static Value typed(String operator, Side left, Side right, Code code) {
    Span whole = left.span.to(right.span);
    if (operator.equals("++")) {
      Bits high = Conversions.bits(left.value, left.span, code);
      Bits low = Conversions.bits(right.value, right.span, code);
      int width = checkedWidth(high.type().width() + low.type().width(), Type.MAX_WIDTH, whole);
      return new Bits(Exprs.concat(high.expr(), low.expr()), Type.unsigned(width));
    }
    if (left.value instanceof Int(BigInteger a) && right.value instanceof Int(BigInteger b)) {
      return constant(operator, a, b, whole);
    }
    if (operator.equals("<<") || operator.equals(">>")) {
      return shift(operator, left, amount(right, code), code);
    }
    if (!(left.value instanceof Bits)
        && !(right.value instanceof Bits)
        && !COMPARISONS.contains(operator)) {
      return new Unsized(type -> sized(operator, left, right, type, code).expr());
    }
    return sized(operator, left, right, common(operator, left, right, code), code);
  }

  static int checkedWidth(int width, int most, Span span) {
    if (width > most) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this would be " + width + " bits wide; the most is " + most,
          most == Type.MAX_WIDTH
              ? "compute it in parts"
              : "only registers, views and the values in behaviours can be wider");
    }
    return width;
  }

  /** The type in which two values meet. It is signed only if both are. */
  static Type common(String operator, Side left, Side right, Code code) {
    if (!(left.value instanceof Bits a) || !(right.value instanceof Bits b)) {
      Side typed = right.value instanceof Bits ? right : left;
      return Conversions.bits(typed.value, typed.span, code).type();
    }
    boolean signsDiffer = a.type().isSigned() != b.type().isSigned();
    boolean widthsDiffer = a.type().width() != b.type().width();
    if (widthsDiffer || (signsDiffer && NEED_ONE_SIGN.contains(operator))) {
      Type wider = a.type().width() >= b.type().width() ? a.type() : b.type();
      throw IsaCode.WIDTH.refusal(
          left.span.to(right.span),
          "`%s` is %s, but `%s` is %s"
              .formatted(left.span.text(), a.type(), right.span.text(), b.type()),
          widthsDiffer
              ? "cast the narrower one with " + wider + "(...)"
              : "make both signed(...) or both unsigned(...)");
    }
    return a.type().equals(b.type()) ? a.type() : Type.unsigned(a.type().width());
  }

  private static Bits sized(String operator, Side left, Side right, Type type, Code code) {
    Expr a = Conversions.fit(left.value, type, left.span, code);
    Expr b = Conversions.fit(right.value, type, right.span, code);
    for (Side side : new Side[] {left, right}) {
      if (NEED_ONE_SIGN.contains(operator) && side.value instanceof Int(BigInteger number)) {
        if (type.isSigned() ? number.bitLength() >= type.width() : number.signum() < 0) {
          throw IsaCode.WIDTH.refusal(
              side.span,
              number + " is not a value of " + type,
              "make the other side " + (type.isSigned() ? "unsigned(...)" : "signed(...)"));
        }
      }
    }
    return new Bits(
        apply(operator, type.isSigned(), a, b), COMPARISONS.contains(operator) ? Type.BIT : type);
  }

  static Expr apply(String operator, boolean signed, Expr a, Expr b) {
    boolean swapped = operator.equals(">") || operator.equals(">=");
    return Exprs.binary(opFor(operator, signed), swapped ? b : a, swapped ? a : b);
  }

  private static BinaryOp opFor(String operator, boolean signed) {
    return switch (operator) {
      case "+" -> BinaryOp.ADD;
      case "-" -> BinaryOp.SUB;
      case "*" -> BinaryOp.MUL;
      case "/" -> signed ? BinaryOp.DIV_SIGNED : BinaryOp.DIV_UNSIGNED;
      case "%" -> signed ? BinaryOp.REM_SIGNED : BinaryOp.REM_UNSIGNED;
      case "&" -> BinaryOp.AND;
      case "|" -> BinaryOp.OR;
      case "^" -> BinaryOp.XOR;
      case "<<" -> BinaryOp.SHIFT_LEFT;
      case ">>" -> signed ? BinaryOp.SHIFT_RIGHT_SIGNED : BinaryOp.SHIFT_RIGHT_UNSIGNED;
      case "==" -> BinaryOp.EQUAL;
      case "!=" -> BinaryOp.NOT_EQUAL;
      case "<", ">" -> signed ? BinaryOp.LESS_SIGNED : BinaryOp.LESS_UNSIGNED;
      case "<=", ">=" -> signed ? BinaryOp.AT_MOST_SIGNED : BinaryOp.AT_MOST_UNSIGNED;
      default -> throw new IllegalArgumentException(operator);
    };
  }

  /** The amount of a shift or a rotation. */
  static Expr amount(Side side, Code code) {
    return switch (side.value) {
      case Int _ -> amount(Conversions.within(side.value, 0, Type.MAX_WIDTH, "shift", side.span));
      case Unsized unsized -> unsized.in().apply(Type.unsigned(8));
      default -> Conversions.bits(side.value, side.span, code).expr();
    };
  }

  static Expr amount(int count) {
    return Exprs.constant(count < 256 ? 8 : 16, count);
  }

  private static Value shift(String operator, Side left, Expr amount, Code code) {
    if (left.value instanceof Bits(Expr bits, Type type)) {
      return new Bits(Exprs.binary(opFor(operator, type.isSigned()), bits, amount), type);
    }
    return new Unsized(
        type ->
            Exprs.binary(
                opFor(operator, type.isSigned()),
                Conversions.fit(left.value, type, left.span, code),
                amount));
  }

  private static Value constant(String operator, BigInteger a, BigInteger b, Span span) {
    if (COMPARISONS.contains(operator)) {
      int order = a.compareTo(b);
      boolean holds =
          order == 0
              ? operator.endsWith("=") && !operator.equals("!=")
              : operator.equals("!=") || operator.startsWith(order < 0 ? "<" : ">");
      return new Bits(holds ? Exprs.TRUE : Exprs.FALSE, Type.BIT);
    }
    if (b.signum() == 0 && (operator.equals("/") || operator.equals("%"))) {
      throw IsaCode.MISUSE.refusal(span, "this divides by zero", "use another divisor");
    }
    BigInteger result =
        switch (operator) {
          case "+" -> a.add(b);
          case "-" -> a.subtract(b);
          case "*" -> a.multiply(b);
          case "/" -> a.divide(b);
          case "%" -> a.remainder(b);
          case "&" -> a.and(b);
          case "|" -> a.or(b);
          case "^" -> a.xor(b);
          case "<<" ->
              a.shiftLeft(Conversions.within(new Int(b), 0, Type.MAX_WIDTH, "shift", span));
          default -> a.shiftRight(Conversions.within(new Int(b), 0, Type.MAX_WIDTH, "shift", span));
        };
    if (result.bitLength() > MAX_CONSTANT_BITS) {
      throw IsaCode.WIDTH.refusal(
          span, "this constant is over " + MAX_CONSTANT_BITS + " bits", "use a smaller one");
    }
    return new Int(result);
  }
}
