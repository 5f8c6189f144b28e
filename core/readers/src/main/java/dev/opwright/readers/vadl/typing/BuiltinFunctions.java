package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Sum;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.typing.DataType.Kind;
import dev.opwright.readers.vadl.typing.Val.Vec;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The functions of the namespace {@code VADL}. */
final class BuiltinFunctions {
  /** What a function gives beside its result, and whether it takes a flag. */
  private enum Variety {
    PLAIN,
    STATUS,
    WITH_CARRY,
    /** A subtraction whose carry is set when nothing is borrowed. */
    STATUS_INVERTED,
    WITH_INVERTED
  }

  /**
   * A function that does what an operator does.
   *
   * @param sign how it reads its operands; null if as their types say
   */
  private record Operation(String operator, @Nullable Kind sign, Variety variety) {}

  private static final Map<String, Operation> OPERATIONS = new HashMap<>();
  private static final Set<String> OF_ONE =
      Set.of("neg", "not", "cob", "czb", "clz", "clo", "cls", "ctz", "cto");
  private static final Map<String, Integer> RADICES =
      Map.of("decimal", 10, "sdec", 10, "udec", 10, "hex", 16, "octal", 8, "binary", 2);

  static {
    operations("add + sub - mul * and & or | xor ^ equ = neq != lsl << rol <<> ror <>>", null);
    operations("div / mod %", null);
    operations("sumull *#", Kind.NUMBER);
    operations("ssatadd +| ssatsub -| smull *# sdiv / smod % asr >>", Kind.SIGNED);
    operations("usatadd +| usatsub -| umull *# udiv / umod % lsr >>", Kind.UNSIGNED);
    operations("slth < sleq <= sgth > sgeq >=", Kind.SIGNED);
    operations("ulth < uleq <= ugth > ugeq >=", Kind.UNSIGNED);
    varieties("add ssatadd usatadd ssatsub usatsub mul smull umull sumull", "s", Variety.STATUS);
    varieties("sdiv udiv smod umod and or xor lsl asr lsr rol ror", "s", Variety.STATUS);
    varieties("add ssatadd usatadd lsl asr lsr rol ror", "c", Variety.WITH_CARRY);
    varieties("sub", "sb", Variety.STATUS);
    varieties("sub", "sc", Variety.STATUS_INVERTED);
    varieties("sub ssatsub usatsub", "b", Variety.WITH_CARRY);
    varieties("sub ssatsub usatsub", "c", Variety.WITH_INVERTED);
  }

  private final Casts casts;
  private final Arithmetic arithmetic;

  BuiltinFunctions(Arithmetic arithmetic) {
    this.casts = arithmetic.casts();
    this.arithmetic = arithmetic;
  }

  private static void operations(String pairs, @Nullable Kind sign) {
    String[] words = pairs.split(" ", -1);
    for (int at = 0; at < words.length; at += 2) {
      OPERATIONS.put(words[at], new Operation(words[at + 1], sign, Variety.PLAIN));
    }
  }

  private static void varieties(String stems, String ending, Variety variety) {
    for (String stem : stems.split(" ", -1)) {
      Operation plain = Objects.requireNonNull(OPERATIONS.get(stem));
      OPERATIONS.put(stem + ending, new Operation(plain.operator, plain.sign, variety));
    }
  }

  static Set<String> names() {
    var names = new TreeSet<>(OPERATIONS.keySet());
    names.addAll(OF_ONE);
    names.addAll(RADICES.keySet());
    names.addAll(List.of("register", "rrx"));
    return names;
  }

  /** Null if there is no such function. The arguments have been read. */
  @Nullable Val call(String name, List<Val> arguments, Span span) {
    Operation operation = OPERATIONS.get(name);
    if (operation != null) {
      boolean flagged =
          operation.variety == Variety.WITH_CARRY || operation.variety == Variety.WITH_INVERTED;
      checkCount(flagged ? 3 : 2, arguments.size(), span);
      return operate(operation, arguments, span);
    }
    if (name.equals("rrx")) {
      return rotatedThroughCarry(arguments, span);
    }
    if (!OF_ONE.contains(name) && !RADICES.containsKey(name) && !name.equals("register")) {
      return null;
    }
    checkCount(1, arguments.size(), span);
    Val of = arguments.getFirst();
    return switch (name) {
      case "neg" -> arithmetic.unary("-", of, span);
      case "not" -> arithmetic.unary("~", of, span);
      default ->
          OF_ONE.contains(name)
              ? count(name, casts.vector(of, span).bits())
              : new Val.Text(printed(name, casts.vector(of, span), span));
    };
  }

  /** By one bit, unless an amount stands between the value and the carry. */
  private Vec rotatedThroughCarry(List<Val> arguments, Span span) {
    checkCount(arguments.size() > 2 ? 3 : 2, arguments.size(), span);
    Vec of = casts.vector(arguments.getFirst(), span);
    Wide joined = casts.condition(arguments.getLast(), span).above(of.bits());
    Val by = arguments.size() == 3 ? arguments.get(1) : Val.Whole.of(BigInteger.ONE);
    Val rotated =
        arithmetic.binary("<>>", new Vec(joined, DataType.bits(joined.width())), by, span);
    return new Vec(casts.vector(rotated, span).bits().slice(0, of.type().width()), of.type());
  }

  static void checkCount(int wanted, int given, Span span) {
    if (wanted != given) {
      throw IsaCode.MISUSE.refusal(
          span,
          "this takes %s argument%s, not %s".formatted(wanted, wanted == 1 ? "" : "s", given),
          "give it " + wanted);
    }
  }

  private static SymbolicString printed(String name, Vec of, Span span) {
    if (of.type().width() > 64) {
      throw Findings.unsupported(span, "printing over 64 bits", "print a narrower value");
    }
    Expr value = of.bits().expr();
    if (name.equals("register")) {
      return new SymbolicString.RegisterName(span, value);
    }
    boolean signed = name.equals("sdec") || (of.type().isSigned() && !name.equals("udec"));
    var digits = new SymbolicString.Digits(span, value, signed, RADICES.getOrDefault(name, 10));
    return value instanceof Expr.Const known
        ? new SymbolicString.Literal(digits.format(known.value()))
        : digits;
  }

  private static Vec count(String name, Wide of) {
    Wide count =
        switch (name) {
          case "cob" -> of.count(UnaryOp.COUNT_ONES);
          case "czb" -> of.not().count(UnaryOp.COUNT_ONES);
          case "clz" -> of.count(UnaryOp.LEADING_ZEROS);
          case "clo" -> of.not().count(UnaryOp.LEADING_ZEROS);
          case "ctz" -> of.count(UnaryOp.TRAILING_ZEROS);
          case "cto" -> of.not().count(UnaryOp.TRAILING_ZEROS);
          default ->
              of.xor(of.sign().resize(of.width(), true))
                  .count(UnaryOp.LEADING_ZEROS)
                  .subtract(of.like(1));
        };
    return new Vec(count, DataType.of(Kind.UNSIGNED, of.width()));
  }

  private Val operate(Operation operation, List<Val> arguments, Span span) {
    boolean mixed = operation.sign == Kind.NUMBER;
    Val left = withSign(arguments.get(0), mixed ? Kind.SIGNED : operation.sign, span);
    Val right = withSign(arguments.get(1), mixed ? Kind.UNSIGNED : operation.sign, span);
    Val plain = arithmetic.binary(operation.operator, left, right, span);
    if (operation.variety == Variety.PLAIN) {
      return plain;
    }
    Vec result = casts.vector(plain, span);
    Wide flag = arguments.size() == 3 ? casts.condition(arguments.get(2), span) : null;
    Sum sum;
    if (operation.operator.startsWith("<") || operation.operator.startsWith(">")) {
      sum = shifted(operation.operator, casts.vector(left, span), right, result.bits(), flag, span);
    } else {
      DataType type = arithmetic.common(left, right, false, span);
      Wide a = casts.bits(left, type, span);
      sum = flags(operation, a, casts.bits(right, type, span), result.bits(), flag);
    }
    var status = new TreeMap<String, Val>();
    status.put("negative", Arithmetic.truth(sum.value().sign()));
    status.put("zero", Arithmetic.truth(sum.value().isZero()));
    status.put("carry", Arithmetic.truth(sum.carry()));
    status.put("overflow", Arithmetic.truth(sum.overflow()));
    return new Val.WithStatus(new Vec(sum.value(), result.type()), new Val.Members(status));
  }

  private Val withSign(Val value, @Nullable Kind sign, Span span) {
    return sign == null ? value : casts.cast(value, DataType.of(sign, 0), span);
  }

  private static Sum flags(Operation operation, Wide a, Wide b, Wide result, @Nullable Wide flag) {
    Wide no = a.sign().like(0);
    boolean signed = operation.sign == Kind.SIGNED;
    boolean subtracts = operation.operator.startsWith("-");
    if (subtracts || operation.operator.startsWith("+")) {
      boolean inverted =
          operation.variety == Variety.STATUS_INVERTED
              || operation.variety == Variety.WITH_INVERTED;
      Sum sum =
          subtracts
              ? Sum.difference(a, b, flag != null && inverted ? flag.not() : flag)
              : Sum.of(a, b, flag);
      return new Sum(
          operation.operator.endsWith("|") ? sum.saturated(a, signed, subtracts) : sum.value(),
          inverted ? sum.carry().not() : sum.carry(),
          sum.overflow());
    }
    int width = a.width();
    return switch (operation.operator) {
      case "*" ->
          new Sum(
              result,
              a.multiplyLong(false, b, false).slice(width, width).isZero().not(),
              a.multiplyLong(true, b, true).equal(result.resize(2 * width, true)).not());
      case "/" ->
          new Sum(
              result, no, signed ? a.equal(new Sum(a, no, no).least()).and(b.not().isZero()) : no);
      default -> new Sum(result, no, no);
    };
  }

  /** The carry is the last bit that is shifted out. */
  private Sum shifted(
      String operator, Vec of, Val by, Wide result, @Nullable Wide flag, Span span) {
    Wide amount = arithmetic.amount(by, of, span);
    Wide no = result.sign().like(0);
    Wide before = amount.subtract(amount.like(1));
    Wide last =
        operator.startsWith("<<")
            ? of.bits().shift(BinaryOp.SHIFT_LEFT, before).sign()
            : of.bits().shift(BinaryOp.SHIFT_RIGHT_UNSIGNED, before).slice(0, 1);
    return new Sum(result, amount.isZero().select(flag != null ? flag : no, last), no);
  }
}
