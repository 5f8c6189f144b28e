package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.dialects.acme.Value.Characters;
import dev.opwright.assembler.dialects.acme.Value.Fraction;
import dev.opwright.assembler.dialects.acme.Value.Items;
import dev.opwright.assembler.dialects.acme.Value.Whole;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators and functions, on each type of value. Mistakes are reported at {@code place}. */
record Calculation(Text place, Context context) {
  private static final int MAX_ITEMS = 1 << 16;

  private static final Map<String, DoubleUnaryOperator> OF_FRACTIONS =
      Map.of(
          "sin",
          StrictMath::sin,
          "cos",
          StrictMath::cos,
          "tan",
          StrictMath::tan,
          "arcsin",
          StrictMath::asin,
          "arccos",
          StrictMath::acos,
          "arctan",
          StrictMath::atan,
          "float",
          it -> it);

  private static final Set<String> OTHER_FUNCTIONS =
      Set.of("int", "len", "address", "addr", "is_number", "is_list", "is_string");

  static boolean isFunction(String name) {
    return OF_FRACTIONS.containsKey(name) || OTHER_FUNCTIONS.contains(name);
  }

  Value call(String name, Value of) {
    if (OF_FRACTIONS.get(name) instanceof DoubleUnaryOperator function) {
      return checked(function.applyAsDouble(fraction(of)));
    }
    return switch (name) {
      case "int" -> number(of);
      case "len" -> Whole.of(parts(of).size());
      case "is_number" -> truth(of instanceof Whole || of instanceof Fraction);
      case "is_list" -> truth(of instanceof Items);
      case "is_string" -> truth(of instanceof Characters);
      default -> of;
    };
  }

  /** The items of a list, or the codes of a string. */
  List<Value> parts(Value of) {
    return switch (of) {
      case Items(List<Value> items) -> items;
      case Characters(String bytes) ->
          bytes.chars().<Value>mapToObj(it -> Whole.of(Conversions.of(context).code(it))).toList();
      case Whole _, Fraction _ ->
          throw place.mistake(AsmCode.SYNTAX, "expected a list or a string");
    };
  }

  /** A negative index counts from the end. */
  Value item(Value of, Value index) {
    List<Value> parts = parts(of);
    long at = index.now(place, context);
    if (at < -parts.size() || at >= parts.size()) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE, "there is no item %d among %d".formatted(at, parts.size()));
    }
    return parts.get(Math.floorMod(at, parts.size()));
  }

  /** Lists may hold lists, so all their items count. */
  Items list(List<Value> items) {
    var waiting = new ArrayDeque<>(items);
    for (int count = 0; !waiting.isEmpty(); count++) {
      if (count + waiting.size() > MAX_ITEMS) {
        throw place.mistake(AsmCode.ENDLESS, "a list has up to " + MAX_ITEMS + " items");
      } else if (waiting.pop() instanceof Items(List<Value> inner)) {
        waiting.addAll(inner);
      }
    }
    return new Items(items);
  }

  Value prefix(Operator operator, Value of) {
    if (operator == Operator.NEGATE && of instanceof Fraction(double value)) {
      return new Fraction(-value);
    }
    Whole whole = number(of);
    Expression value =
        whole.value() instanceof Literal(long known)
            ? new Literal(context.dialect.arithmetic.apply(operator, known, 0))
            : new Prefix(operator, whole.value());
    return new Whole(value, operator.takesByte() ? 0 : whole.forcedBytes(), operator.takesByte());
  }

  Value infix(Operator operator, Value left, Value right) {
    boolean compares = operator == Operator.EQUAL || operator == Operator.NOT_EQUAL;
    if (left instanceof Characters(String first)
        && right instanceof Characters(String second)
        && (compares || operator == Operator.ADD)) {
      if (first.length() + second.length() > MAX_ITEMS) {
        throw place.mistake(AsmCode.ENDLESS, "a string has up to " + MAX_ITEMS + " characters");
      }
      return compares
          ? truth(first.equals(second) == (operator == Operator.EQUAL))
          : new Characters(first + second);
    } else if (left instanceof Items(var first)
        && right instanceof Items(var second)
        && (compares || operator == Operator.ADD)) {
      return compares
          ? truth(
              (first.size() == second.size()
                      && IntStream.range(0, first.size())
                          .allMatch(
                              at ->
                                  infix(Operator.EQUAL, first.get(at), second.get(at))
                                          .now(place, context)
                                      != 0))
                  == (operator == Operator.EQUAL))
          : list(Stream.concat(first.stream(), second.stream()).toList());
    } else if ((left instanceof Fraction || right instanceof Fraction)
        && ofFractions(operator, left, right) instanceof Value result) {
      return result;
    }
    Whole first = number(left);
    Whole second = number(right);
    Expression value = new Infix(operator, first.value(), second.value());
    if (first.value() instanceof Literal(long a) && second.value() instanceof Literal(long b)) {
      requireDivisor(b != 0 || operator != Operator.DIVIDE && operator != Operator.MODULO);
      value = new Literal(context.dialect.arithmetic.apply(operator, a, b));
    }
    return new Whole(value, Math.max(first.forcedBytes(), second.forcedBytes()), false);
  }

  /** {@code DIV}, which divides fractions as they are, and cuts the result. */
  Value wholeQuotient(Value left, Value right) {
    return number(infix(Operator.DIVIDE, left, right));
  }

  Value power(Value base, Value exponent) {
    if (base instanceof Fraction || exponent instanceof Fraction) {
      return checked(StrictMath.pow(fraction(base), fraction(exponent)));
    }
    long times = number(exponent).now(place, context);
    if (times < 0) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE, "the exponent of a whole number cannot be negative");
    }
    return Whole.of(
        BigInteger.valueOf(number(base).now(place, context))
            .modPow(BigInteger.valueOf(times), BigInteger.ONE.shiftLeft(64))
            .longValue());
  }

  /** Null for an operator that works on whole numbers alone. */
  private @Nullable Value ofFractions(Operator operator, Value left, Value right) {
    if (EnumSet.of(
                Operator.AND,
                Operator.OR,
                Operator.XOR,
                Operator.MODULO,
                Operator.SHIFT_RIGHT_UNSIGNED)
            .contains(operator)
        || left instanceof Whole
            && (operator == Operator.SHIFT_LEFT || operator == Operator.SHIFT_RIGHT)) {
      return null;
    }
    double a = fraction(left);
    double b = fraction(right);
    requireDivisor(b != 0 || operator != Operator.DIVIDE);
    return switch (operator) {
      case ADD -> checked(a + b);
      case SUBTRACT -> checked(a - b);
      case MULTIPLY -> checked(a * b);
      case DIVIDE -> checked(a / b);
      case SHIFT_LEFT -> checked(Math.scalb(a, (int) b));
      case SHIFT_RIGHT -> checked(Math.scalb(a, -(int) b));
      default ->
          Whole.of(context.dialect.arithmetic.apply(operator, a < b ? -1 : a > b ? 1 : 0, 0));
    };
  }

  private void requireDivisor(boolean holds) {
    if (!holds) {
      throw place.mistake(AsmCode.OUT_OF_RANGE, "this divides by zero");
    }
  }

  private Fraction checked(double value) {
    if (!Double.isFinite(value)) {
      throw place.mistake(AsmCode.OUT_OF_RANGE, "this gives no finite number");
    }
    return new Fraction(value);
  }

  private Whole number(Value of) {
    if (of instanceof Characters) {
      throw place.mistake(
          AsmCode.SYNTAX, "this operator takes no string", "write a character between apostrophes");
    }
    return of.whole(place, context);
  }

  private double fraction(Value of) {
    return of instanceof Fraction(double value) ? value : (double) number(of).now(place, context);
  }

  private static Whole truth(boolean holds) {
    return Whole.of(holds ? 1 : 0);
  }
}
