package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Operators.Side;
import dev.opwright.readers.elaborate.Value.Bits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types and functions that every description has. Its own names hide them. */
final class Builtins {
  /** An operator under a name, so that a loop can pass it; {@code sign} is put on its operands. */
  private record Named(String operator, Type.@Nullable Sign sign) {}

  private static final Map<String, Named> OPERATORS = new HashMap<>();
  private static final Set<String> OF_ONE =
      Set.of(
          "u",
          "s",
          "i",
          "signed",
          "unsigned",
          "clz",
          "ctz",
          "popcount",
          "parity",
          "reverse",
          "width");
  private static final Set<String> OF_TWO = Set.of("rotl", "rotr", "repeat", "mulh");

  static {
    operators("eq == ne != add + sub - mul * and & or | xor ^ shl <<", null);
    operators("slt < sle <= sgt > sge >= ashr >> sdiv / srem %", Type.Sign.SIGNED);
    operators("ult < ule <= ugt > uge >= lshr >> udiv / urem %", Type.Sign.UNSIGNED);
  }

  private Builtins() {}

  private static void operators(String pairs, Type.@Nullable Sign sign) {
    String[] words = pairs.split(" ");
    for (int at = 0; at < words.length; at += 2) {
      OPERATORS.put(words[at], new Named(words[at + 1], sign));
    }
  }

  static Set<String> names() {
    var names = new HashSet<>(OPERATORS.keySet());
    names.addAll(OF_ONE);
    names.addAll(OF_TWO);
    names.addAll(FloatBuiltins.names());
    return names;
  }

  static @Nullable Value find(String name) {
    if (OF_ONE.contains(name) || OF_TWO.contains(name) || OPERATORS.containsKey(name)) {
      return new Value.Builtin(name);
    }
    if (name.equals("true") || name.equals("false")) {
      return new Bits(name.equals("true") ? Exprs.TRUE : Exprs.FALSE, Type.BIT);
    }
    int width = widthIn(name);
    return width >= 1 && width <= Type.MAX_WIDTH
        ? new Value.OfType(type(name.charAt(0), width))
        : FloatBuiltins.find(name);
  }

  /** The width in a name such as {@code u24}, whether or not a value can have it; else 0. */
  static int widthIn(String name) {
    boolean shaped = name.length() >= 2 && name.length() <= 5 && "usi".indexOf(name.charAt(0)) >= 0;
    for (int at = 1; shaped && at < name.length(); at++) {
      shaped = Character.isDigit(name.charAt(at));
    }
    return shaped ? Integer.parseInt(name.substring(1)) : 0;
  }

  private static Type type(char letter, int width) {
    return new Type(
        width,
        letter == 'u' ? Type.Sign.UNSIGNED : letter == 's' ? Type.Sign.SIGNED : Type.Sign.EITHER);
  }

  static void checkCount(int wanted, int given, Span call) {
    if (wanted != given) {
      throw IsaCode.MISUSE.refusal(
          call,
          "this takes %s argument%s, not %s".formatted(wanted, wanted == 1 ? "" : "s", given),
          "give it " + wanted);
    }
  }

  static Value cast(Type type, Side of, Code code) {
    if (code.exact != null) {
      Operators.checkedWidth(type.width(), Limbs.BITS, of.span());
    }
    if (code.exact != null
        && of.value() instanceof Bits bits
        && bits.type().width() < type.width()) {
      return new Bits(code.exact.widened(bits, type.width()), type);
    }
    return new Bits(
        of.value() instanceof Bits bits
            ? Exprs.resize(bits.expr(), type.width(), bits.type().isSigned())
            : Conversions.fit(of.value(), type, of.span(), code),
        type);
  }

  static Value call(String name, List<Side> arguments, Span span, Code code) {
    if (FloatBuiltins.find(name) != null) {
      return FloatBuiltins.call(name, arguments, span, code);
    }
    checkCount(OF_ONE.contains(name) ? 1 : 2, arguments.size(), span);
    Side first = arguments.getFirst();
    Side last = arguments.getLast();
    Named named = OPERATORS.get(name);
    if (named != null) {
      return Operators.binary(
          named.operator, withSign(first, named.sign), withSign(last, named.sign), code);
    }
    if (name.length() == 1) {
      return new Value.OfType(
          type(
              name.charAt(0),
              Conversions.within(first.value(), 1, Type.MAX_WIDTH, "width", first.span())));
    }
    if (name.equals("width") && Value.typeOf(first.value()) instanceof Type type) {
      return new Value.Int(type.width());
    }
    Bits bits = Conversions.bits(first.value(), first.span(), code);
    Expr of = bits.expr();
    Type unsigned = Type.unsigned(of.width());
    return switch (name) {
      case "width" -> new Value.Int(of.width());
      case "signed" -> new Bits(of, Type.signed(of.width()));
      case "unsigned" -> new Bits(of, unsigned);
      case "clz" -> new Bits(Exprs.unary(UnaryOp.LEADING_ZEROS, of), unsigned);
      case "ctz" -> new Bits(Exprs.unary(UnaryOp.TRAILING_ZEROS, of), unsigned);
      case "popcount" -> new Bits(Exprs.unary(UnaryOp.COUNT_ONES, of), unsigned);
      case "reverse" -> new Bits(Exprs.unary(UnaryOp.REVERSE_BITS, of), unsigned);
      case "parity" -> new Bits(Exprs.slice(Exprs.unary(UnaryOp.COUNT_ONES, of), 0, 1), Type.BIT);
      case "rotl" ->
          new Bits(
              Exprs.binary(BinaryOp.ROTATE_LEFT, of, Operators.amount(last, code)), bits.type());
      case "rotr" ->
          new Bits(
              Exprs.binary(BinaryOp.ROTATE_RIGHT, of, Operators.amount(last, code)), bits.type());
      case "repeat" -> repeat(code.keep(of), last, span);
      default -> multiplyHigh(bits, last, code);
    };
  }

  private static Side withSign(Side side, Type.@Nullable Sign sign) {
    return sign != null && side.value() instanceof Bits bits
        ? new Side(new Bits(bits.expr(), new Type(bits.type().width(), sign)), side.span())
        : side;
  }

  private static Value repeat(Expr of, Side times, Span span) {
    int count = Conversions.within(times.value(), 1, Type.MAX_WIDTH, "count", times.span());
    int width = Operators.checkedWidth(of.width() * count, Type.MAX_WIDTH, span);
    Expr result = of.width() == 1 ? Exprs.resize(of, width, true) : of;
    while (result.width() < width) {
      result = Exprs.concat(result, of);
    }
    return new Bits(result, Type.unsigned(width));
  }

  /** Each factor counts by its own sign. */
  private static Value multiplyHigh(Bits left, Side other, Code code) {
    Type rightType = other.value() instanceof Bits bits ? bits.type() : left.type();
    Expr a = code.keep(left.expr());
    Expr b = code.keep(Conversions.fit(other.value(), left.type(), other.span(), code));
    if (left.type().isSigned() == rightType.isSigned()) {
      BinaryOp op = rightType.isSigned() ? BinaryOp.MUL_HIGH_SIGNED : BinaryOp.MUL_HIGH_UNSIGNED;
      return new Bits(Exprs.binary(op, a, b), left.type());
    }
    // Read as unsigned, a negative factor is too large by 2^width.
    Expr signed = left.type().isSigned() ? a : b;
    Expr negative =
        Exprs.binary(BinaryOp.SHIFT_RIGHT_SIGNED, signed, Operators.amount(a.width() - 1));
    Expr excess = Exprs.and(negative, left.type().isSigned() ? b : a);
    Expr product = Exprs.binary(BinaryOp.MUL_HIGH_UNSIGNED, a, b);
    return new Bits(Exprs.binary(BinaryOp.SUB, product, excess), Type.signed(a.width()));
  }
}
