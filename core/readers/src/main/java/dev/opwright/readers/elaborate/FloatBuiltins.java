package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.FloatOperation.Kind;
import dev.opwright.isa.behaviour.FloatOperation.Part;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.ieee.Flags;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import dev.opwright.isa.ieee.Rounding;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Operators.Side;
import dev.opwright.readers.elaborate.Value.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The built-ins for IEEE arithmetic: formats, rounding modes, operations and tests. */
final class FloatBuiltins {
  /** The members that are single flags, in the order of their bits. */
  private static final List<String> FLAGS =
      List.of("inexact", "underflow", "overflow", "divide_by_zero", "invalid");

  private static final Map<String, Kind> OPERATIONS = new HashMap<>();
  private static final Map<String, Value> NAMES = new HashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      OPERATIONS.put(kind.spelling, kind);
      NAMES.put(kind.spelling, new Value.Builtin(kind.spelling));
    }
    for (String name : List.of("float", "is_nan", "is_signaling", "is_infinite")) {
      NAMES.put(name, new Value.Builtin(name));
    }
    for (Rounding mode : Rounding.values()) {
      NAMES.put(
          mode.name().toLowerCase(Locale.ROOT),
          new Bits(number(mode), Type.unsigned(Rounding.WIDTH)));
    }
  }

  private FloatBuiltins() {}

  private static Expr number(Rounding mode) {
    return Exprs.constant(Rounding.WIDTH, mode.ordinal());
  }

  static Set<String> names() {
    return NAMES.keySet();
  }

  static @Nullable Value find(String name) {
    return NAMES.get(name);
  }

  static Value call(String name, List<Side> arguments, Span span, Code code) {
    if (OPERATIONS.get(name) instanceof Kind kind) {
      return operation(kind, arguments, span, code);
    }
    Builtins.checkCount(2, arguments.size(), span);
    Side first = arguments.getFirst();
    Side last = arguments.getLast();
    if (name.equals("float")) {
      int exponent =
          Conversions.within(
              first.value(), 2, FloatFormat.MAX_EXPONENT_BITS, "exponent's width", first.span());
      int most = Type.MAX_WIDTH - 1 - exponent;
      int fraction = Conversions.within(last.value(), 1, most, "fraction's width", last.span());
      return new Value.OfFloat(new FloatFormat(exponent, fraction));
    }
    FloatFormat format = format(first);
    Expr bits = operand(last, format, code);
    Expr magnitude = Exprs.slice(bits, 0, format.width() - 1);
    Expr infinity = Exprs.number(magnitude.width(), format.infinity());
    Expr nan = Exprs.binary(BinaryOp.LESS_UNSIGNED, infinity, magnitude);
    return new Bits(
        switch (name) {
          case "is_nan" -> nan;
          case "is_infinite" -> Exprs.equal(magnitude, infinity);
          default -> Exprs.and(nan, Exprs.not(Exprs.slice(bits, format.fractionBits() - 1, 1)));
        },
        Type.BIT);
  }

  private static FloatFormat format(Side side) {
    if (side.value() instanceof Value.OfFloat(FloatFormat format)) {
      return format;
    }
    throw IsaCode.MISUSE.refusal(
        side.span(),
        "`%s` is %s, not a float format".formatted(side.span().text(), side.value().describe()),
        "give one such as float(8, 23), by the widths of its exponent and its fraction");
  }

  private static NumberFormat numberFormat(Side side) {
    return side.value() instanceof Value.OfType(Type type)
        ? new IntegerFormat(type.width(), type.isSigned())
        : format(side);
  }

  private static Expr operand(Side side, NumberFormat format, Code code) {
    return code.keep(
        Conversions.fit(side.value(), Type.unsigned(format.width()), side.span(), code));
  }

  private static Value operation(Kind kind, List<Side> arguments, Span span, Code code) {
    boolean converts = kind == Kind.CONVERT;
    int formats = converts ? 2 : 1;
    if (arguments.size() != formats + kind.arity + (kind.rounds() ? 1 : 0)) {
      throw IsaCode.MISUSE.refusal(
          span,
          "`%s` does not take %s arguments".formatted(kind.spelling, arguments.size()),
          "write %s(%s, %s%s)"
              .formatted(
                  kind.spelling,
                  converts ? "from, to" : "format",
                  String.join(", ", List.of("a", "b", "c").subList(0, kind.arity)),
                  kind.rounds() ? ", mode" : ""));
    }
    NumberFormat from = converts ? numberFormat(arguments.get(0)) : format(arguments.get(0));
    NumberFormat to = kind.compares() ? new IntegerFormat(1, false) : from;
    if (converts) {
      to = from instanceof FloatFormat ? numberFormat(arguments.get(1)) : format(arguments.get(1));
    }
    var operands = new ArrayList<Expr>();
    for (Side side : arguments.subList(formats, formats + kind.arity)) {
      operands.add(operand(side, from, code));
    }
    if (kind.rounds()) {
      Side mode = arguments.getLast();
      if (mode.value() instanceof Value.Int) {
        Conversions.within(
            mode.value(), 0, Rounding.TO_ODD.ordinal(), "rounding mode", mode.span());
      }
      operands.add(
          code.keep(Conversions.fitUnsigned(mode.value(), Rounding.WIDTH, mode.span(), code)));
    }
    return new Value.FloatResult(
        members(new FloatOperation(kind, from, to, Part.VALUE), operands, code));
  }

  private static Map<String, Value> members(
      FloatOperation operation, List<Expr> operands, Code code) {
    NumberFormat to = operation.to();
    boolean signed = to instanceof IntegerFormat integer && integer.signed();
    Expr flags =
        code.keep(
            Exprs.call(
                new FloatOperation(operation.kind(), operation.from(), to, Part.FLAGS), operands));
    var members = new LinkedHashMap<String, Value>();
    members.put(
        "value",
        new Bits(
            code.keep(Exprs.call(operation, operands)),
            signed ? Type.signed(to.width()) : Type.unsigned(to.width())));
    members.put("flags", new Bits(flags, Type.unsigned(Flags.WIDTH)));
    for (String name : FLAGS) {
      members.put(name, new Bits(Exprs.slice(flags, FLAGS.indexOf(name), 1), Type.BIT));
    }
    if (to instanceof FloatFormat format && operation.kind().rounds()) {
      members.put("tiny", new Bits(tiny(operation, format, operands), Type.BIT));
    }
    return members;
  }

  /** Rounded to odd, a result keeps its binade, and is zero only if it is exactly so. */
  private static Expr tiny(FloatOperation operation, FloatFormat format, List<Expr> operands) {
    var toOdd = new ArrayList<>(operands);
    toOdd.set(toOdd.size() - 1, number(Rounding.TO_ODD));
    int width = format.width() - 1;
    Expr magnitude = Exprs.slice(Exprs.call(operation, toOdd), 0, width);
    BigInteger subnormals =
        BigInteger.ONE.shiftLeft(format.fractionBits()).subtract(BigInteger.ONE);
    return Exprs.binary(
        BinaryOp.LESS_UNSIGNED,
        Exprs.binary(BinaryOp.SUB, magnitude, Exprs.number(width, BigInteger.ONE)),
        Exprs.number(width, subnormals));
  }
}
