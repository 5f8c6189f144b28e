package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Real;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** GNU C's built-in functions, by their names without {@code __builtin_}. */
final class Builtins {
  /** Tests of floating operands of one type, in which the least normal number follows them. */
  private static final Map<String, String> FLOAT_TESTS =
      Map.ofEntries(
          Map.entry("isnan", "a != a"),
          Map.entry("isinf", "__builtin_fabs_any(a) == (T) __builtin_inf()"),
          Map.entry("isinf_sign", "(a == (T) __builtin_inf()) - (a == (T) -__builtin_inf())"),
          Map.entry("isfinite", "__builtin_fabs_any(a) < (T) __builtin_inf()"),
          Map.entry(
              "isnormal",
              "__builtin_fabs_any(a) < (T) __builtin_inf() && __builtin_fabs_any(a) >= b"),
          Map.entry("isgreater", "a > b"),
          Map.entry("isgreaterequal", "a >= b"),
          Map.entry("isless", "a < b"),
          Map.entry("islessequal", "a <= b"),
          Map.entry("islessgreater", "a < b || a > b"),
          Map.entry("isunordered", "a != a || b != b"));

  private static final Set<String> PLAIN =
      Set.of(
          "va_start",
          "c23_va_start",
          "va_end",
          "va_copy",
          "alloca",
          "trap",
          "unreachable",
          "expect",
          "expect_with_probability",
          "constant_p",
          "classify_type",
          "choose_expr",
          "assume_aligned",
          "prefetch",
          "object_size",
          "fpclassify",
          "fabs_any",
          "bswap16",
          "bswap32",
          "bswap64");

  /** These also come with the endings {@code f} and {@code l}. */
  private static final Set<String> FLOATING =
      Set.of("inf", "huge_val", "nan", "fabs", "copysign", "signbit", "isinf", "isnan");

  /** These also come with the endings {@code l} and {@code ll}. */
  private static final Set<String> BIT_COUNTS =
      Set.of("clz", "ctz", "popcount", "parity", "ffs", "clrsb");

  private final Context context;
  private final BasicTypes types;

  Builtins(Context context) {
    this.context = context;
    this.types = context.types;
  }

  static boolean has(String name) {
    return PLAIN.contains(name)
        || FLOAT_TESTS.containsKey(name)
        || FLOATING.contains(floatStem(name))
        || BIT_COUNTS.contains(integerStem(name))
        || Overflows.has(name);
  }

  private static String floatStem(String name) {
    String stem =
        name.substring(0, name.length() - (name.endsWith("f") || name.endsWith("l") ? 1 : 0));
    return FLOATING.contains(stem) ? stem : name;
  }

  private static String integerStem(String name) {
    return name.substring(
        0, name.length() - (name.endsWith("ll") ? 2 : name.endsWith("l") ? 1 : 0));
  }

  /** The least number of arguments; only some take more. */
  private static int arity(String name) {
    return switch (floatStem(name)) {
      case "trap", "unreachable", "inf", "huge_val" -> 0;
      case "va_copy",
          "expect",
          "assume_aligned",
          "object_size",
          "copysign",
          "isgreater",
          "isgreaterequal",
          "isless",
          "islessequal",
          "islessgreater",
          "isunordered" ->
          2;
      case "choose_expr", "expect_with_probability" -> 3;
      case "fpclassify" -> 6;
      default -> Overflows.has(name) ? 3 : 1;
    };
  }

  Term call(Token at, String name, List<Expression> arguments) {
    boolean takesMore =
        name.endsWith("va_start") || name.equals("prefetch") || name.equals("assume_aligned");
    if (arguments.size() < arity(name) || arguments.size() > arity(name) && !takesMore) {
      return context.calls.wrongCount(
          at, at.quoted(), Integer.toString(arity(name)), arguments.size());
    }
    return switch (name) {
      case "va_start", "c23_va_start" -> start(at, arguments);
      case "va_end" -> context.conversions.cast(at, CType.VOID, list(arguments.getFirst()));
      case "va_copy" ->
          context.conversions.cast(
              at,
              CType.VOID,
              context.operators.assign(
                  at,
                  context.operators.indirect(at, list(arguments.get(0))),
                  context.expressions.value(arguments.get(1))));
      case "constant_p" -> {
        Term operand =
            context.conversions.value(context.expressions.unevaluated(arguments.getFirst()));
        yield context.integer(at, operand.isConstant() || Formats.literal(operand) != null ? 1 : 0);
      }
      case "classify_type" ->
          context.integer(
              at,
              typeClass(
                  context
                      .conversions
                      .value(context.expressions.unevaluated(arguments.getFirst()))
                      .type()));
      case "object_size" -> {
        // "Not known" is an answer that gcc may give too.
        context.expressions.unevaluated(arguments.getFirst());
        Term.Whole kind = context.expressions.constant(arguments.get(1), "the kind of size");
        yield Folding.whole(types.size, at, kind == null || (kind.value() & 2) == 0 ? -1 : 0);
      }
      case "choose_expr" -> {
        Term.Whole test = context.expressions.constant(arguments.getFirst(), "the condition");
        int chosen = test != null && test.value() != 0 ? 1 : 2;
        context.expressions.unevaluated(arguments.get(3 - chosen));
        yield context.expressions.check(arguments.get(chosen));
      }
      default -> {
        List<Term> values = context.calls.values(arguments);
        yield values.stream().anyMatch(it -> it.type().isError())
            ? new Term.Mistake(at)
            : ofValues(at, name, values);
      }
    };
  }

  /** gcc's number for a kind of type. */
  private static int typeClass(CType type) {
    if (type.shape() instanceof Structure structure) {
      return structure.isUnion() ? 13 : 12;
    }
    return type.isInteger() ? 1 : type.isPointer() ? 5 : type.isFloating() ? 8 : 0;
  }

  private Term ofValues(Token at, String name, List<Term> values) {
    return switch (name) {
      case "trap" -> new Term.Special(CType.VOID, at, Term.Operation.TRAP, values);
      case "unreachable" -> new Term.Special(CType.VOID, at, Term.Operation.UNREACHABLE, values);
      case "alloca" ->
          new Term.Special(
              types.voidPointer,
              at,
              Term.Operation.ALLOCA,
              List.of(as(values.getFirst(), types.size)));
      case "expect", "expect_with_probability" ->
          afterHints(values, as(values.getFirst(), types.ofRank(4, true)));
      case "assume_aligned" ->
          afterHints(values, context.conversions.cast(at, types.voidPointer, values.getFirst()));
      case "prefetch" ->
          afterHints(values, context.conversions.cast(at, CType.VOID, values.getFirst()));
      case "bswap16", "bswap32", "bswap64" ->
          swap(
              at, as(values.getFirst(), types.ofWidth(Integer.parseInt(name.substring(5)), false)));
      default ->
          Overflows.has(name)
              ? Overflows.check(at, name, values, context)
              : BIT_COUNTS.contains(integerStem(name))
                  ? bitCount(at, name, values.getFirst())
                  : floating(at, name, values);
    };
  }

  private Term as(Term value, CType type) {
    return context.conversions.assigned(value, type, "the parameter");
  }

  private static Term afterHints(List<Term> values, Term result) {
    return Context.after(values.stream().skip(1).filter(it -> !it.isConstant()).toList(), result);
  }

  /** The address of a list of variadic arguments. */
  private Term list(Expression expression) {
    Term list = context.expressions.check(expression);
    if (!context.compatibility.sameUnqualified(list.type(), types.voidPointer)) {
      return context.error(
          CCode.MISMATCH, list.at(), "this must be a `va_list`, not " + list.type().quoted());
    }
    return context.expressions.address(list.at(), list);
  }

  private Term start(Token at, List<Expression> arguments) {
    if (context.function == null || !context.function.signature.variadic()) {
      return context.error(
          CCode.MISPLACED, at, "va_start needs a function whose parameters end in `...`");
    }
    arguments.stream().skip(1).forEach(context.expressions::unevaluated);
    return new Term.Special(
        CType.VOID, at, Term.Operation.VA_START, List.of(list(arguments.getFirst())));
  }

  Term nextArgument(Expression.VaArg next) {
    Token at = next.at();
    int mark = context.lengthMark();
    Term list = list(next.list());
    CType type = context.typeBuilder.typeName(next.type()).unqualified();
    if (!type.isScalar() && !(type.isStructure() && type.isComplete())) {
      return type.isError()
          ? new Term.Mistake(at)
          : context.error(CCode.BAD_TYPE, at, "no argument has type " + type.quoted());
    }
    CType passed = types.promotedArgument(type);
    if (passed.size() != type.size() && !(type.shape() instanceof Enumeration)) {
      context.reporter.warn(
          Warning.VARARGS,
          at,
          type.quoted() + " is passed as " + passed.quoted(),
          "ask va_arg for " + passed.quoted());
    }
    return context.afterLengths(
        mark,
        context.conversions.convert(
            new Term.Special(passed, at, Term.Operation.VA_ARG, List.of(list)), type));
  }

  private Term routine(Token at, String name, Term operand) {
    return context.calls.apply(
        at, Objects.requireNonNull(context.calls.library.function(at, name)), List.of(operand));
  }

  private Term swap(Token at, Term value) {
    CType type = value.type();
    if (value instanceof Term.Whole whole) {
      return Folding.whole(type, at, Long.reverseBytes(whole.value()) >>> (64 - type.bits()));
    }
    if (type.size() <= 2) {
      return type.isError()
          ? value
          : Fragments.expression(
              at, "(T) (a << 8 | a >> 8)", Map.of("T", type), List.of(value), context);
    }
    return routine(at, type.size() == 4 ? "__bswapsi2" : "__bswapdi2", value);
  }

  private Term bitCount(Token at, String name, Term operand) {
    String stem = integerStem(name);
    String ending = name.substring(stem.length());
    CType type = types.ofRank(3 + ending.length(), stem.equals("ffs") || stem.equals("clrsb"));
    Term value = as(operand, type);
    String derived =
        switch (stem) {
          case "parity" -> "__builtin_popcount#(a) & 1";
          case "ffs" -> "a == 0 ? 0 : __builtin_ctz#(a) + 1";
          case "clrsb" -> "__builtin_clz#((U) (a < 0 ? ~a : a) << 1 | 1)";
          default -> "";
        };
    if (!derived.isEmpty() && !value.type().isError()) {
      return Fragments.expression(
          at,
          derived.replace("#", ending),
          Map.of("U", types.ofWidth(type.bits(), false)),
          List.of(value),
          context);
    }
    if (value instanceof Term.Whole(_, _, long bits)) {
      return context.integer(
          at,
          stem.equals("clz")
              ? Long.numberOfLeadingZeros(bits) - 64 + type.bits()
              : stem.equals("ctz")
                  ? Math.min(Long.numberOfTrailingZeros(bits), type.bits())
                  : Long.bitCount(bits));
    }
    Term count = routine(at, "__" + stem + (type.size() == 8 ? "di2" : "si2"), value);
    return stem.equals("clz") && type.size() == 2
        ? context.operators.binary(at, Kind.MINUS, count, context.integer(at, 16))
        : count;
  }

  private Term floating(Token at, String name, List<Term> values) {
    String stem = floatStem(name);
    CType named =
        stem.equals(name) ? types.real : name.endsWith("f") ? types.single : types.longReal;
    return switch (stem) {
      case "inf", "huge_val" -> new Term.Fraction(named, at, Real.INFINITY);
      case "nan" -> nan(at, named, values.getFirst());
      case "fabs" ->
          withSign(at, as(values.getFirst(), named), new Term.Fraction(named, at, Real.ZERO));
      case "copysign" -> withSign(at, as(values.get(0), named), as(values.get(1), named));
      default -> test(at, stem, values);
    };
  }

  private Term nan(Token at, CType type, Term tag) {
    String text =
        Formats.literal(tag) instanceof Term.Text literal
            ? new String(literal.units(), 0, literal.units().length)
            : "?";
    if (!text.matches("|0[xX]\\p{XDigit}{1,15}|[0-9]|[1-9][0-9]{0,17}")) {
      return context.error(
          CCode.NOT_CONSTANT, tag.at(), "this must be a string that is empty, or holds a number");
    }
    return new Term.Fraction(
        type,
        at,
        new Real(
            Real.Category.NAN,
            false,
            BigInteger.valueOf(text.isEmpty() ? 0 : Long.decode(text)),
            0));
  }

  private static Term withSign(Token at, Term magnitude, Term sign) {
    if (magnitude instanceof Term.Fraction a && sign instanceof Term.Fraction b) {
      return new Term.Fraction(a.type(), at, a.value().withSign(b.value().negative()));
    }
    return new Term.Special(
        magnitude.type(), at, Term.Operation.COPY_SIGN, List.of(magnitude, sign));
  }

  /** The built-in functions that take any floating type. */
  private Term test(Token at, String name, List<Term> values) {
    Term last = values.getLast();
    CType type = last.type();
    if (values.size() == 2 && type.isArithmetic() && values.getFirst().type().isArithmetic()) {
      type = types.common(types.promoted(type), types.promoted(values.getFirst().type()));
    }
    if (!type.isFloating()) {
      return context.error(
          CCode.MISMATCH, last.at(), "this must be a floating number, not " + type.quoted());
    }
    if (name.equals("signbit")) {
      return last instanceof Term.Fraction constant
          ? context.integer(at, constant.value().negative() ? 1 : 0)
          : new Term.Special(types.integer, at, Term.Operation.SIGN_BIT, values);
    }
    if (name.equals("fabs_any")) {
      return withSign(at, last, new Term.Fraction(type, at, Real.ZERO));
    }
    var operands = new ArrayList<Term>();
    for (Term value : values) {
      operands.add(
          as(
              value,
              operands.size() < values.size() - 1 && values.size() > 2 ? types.integer : type));
    }
    operands.add(new Term.Fraction(type, at, Real.smallestNormal(type.bits())));
    String text =
        FLOAT_TESTS.getOrDefault(
            name,
            "f != f ? a : __builtin_isinf(f) ? b : __builtin_fabs_any(f) >= g ? c : f == 0 ? e :"
                + " d");
    return Fragments.expression(at, text, Map.of("T", type), operands, context);
  }
}
