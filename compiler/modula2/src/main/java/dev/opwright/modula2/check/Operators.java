package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks operators, brings their operands to one type, and folds constants exactly. */
record Operators(Site site) {
  private static final int MAX_STRING = 1 << 20;

  Term not(Term operand) {
    if (operand instanceof Term.Whole(BigInteger value, _)) {
      return site.types().truth(value.signum() == 0);
    }
    return operand.type() == DataType.INVALID
        ? operand
        : new Term.Intrinsic(Term.Intrinsic.Function.NOT, List.of(operand), site.types().bool);
  }

  Term signed(boolean negative, Term operand, Span span) {
    DataType type = operand.type();
    if (!(type instanceof DataType.Floating || Conversions.is(type, DataType.Kind.WHOLE))) {
      return site.mismatch(span, "a number", type);
    }
    if (!negative) {
      return operand;
    }
    if (operand instanceof Term.Real(double value, _)) {
      return new Term.Real(-value, type);
    }
    if (operand instanceof Term.Whole(BigInteger value, _)) {
      return whole(value.negate(), (DataType.Ordinal) type, span);
    }
    if (type instanceof DataType.Ordinal ordinal) {
      type =
          ordinal.signed()
              ? ordinal.base()
              : type.size() <= site.types().word
                  ? site.types().truncated
                  : site.types().sized(type.size(), true);
    }
    return new Term.Intrinsic(
        Term.Intrinsic.Function.NEGATE, List.of(Conversions.converted(operand, type)), type);
  }

  Term apply(Operator operator, Term first, Term second, Span span) {
    if (first.type() == DataType.INVALID || second.type() == DataType.INVALID) {
      return Term.INVALID;
    }
    if (Conversions.asText(first) instanceof Term.Text(String a, DataType.StringType _)
        && Conversions.asText(second) instanceof Term.Text(String b, DataType.StringType _)) {
      if (operator == Operator.ADD) {
        return a.length() + b.length() > MAX_STRING
            ? site.error(Modula2Code.TOO_LARGE, span, "this string is over 1 MiB long")
            : Conversions.text(a + b);
      }
      if (operator.isRelation()
          && operator != Operator.IN
          && Math.max(a.length(), b.length()) > 1) {
        return relation(operator, a.compareTo(b));
      }
    }
    Term left = site.conversions().asCharacter(first);
    Term right = site.conversions().asCharacter(second);
    if (operator == Operator.IN) {
      return membership(left, right, span);
    }
    DataType type = common(operator, left, right, span);
    if (type == DataType.INVALID) {
      return Term.INVALID;
    }
    if (!appliesTo(operator, type)) {
      var finding =
          Diagnostic.at(
              Modula2Code.MISMATCH, span, "`" + operator + "` does not apply to " + type.name());
      return site.error(
          finding.withHelp(
              Conversions.isCharArray(type) && operator.isRelation()
                  ? "compare strings with Strings.Compare or StrLib.StrEqual"
                  : null));
    }
    if (type instanceof DataType.Ordinal
        && divides(operator)
        && right instanceof Term.Whole(BigInteger divisor, _)
        && divisor.signum() == 0) {
      return site.error(Modula2Code.OUT_OF_RANGE, span, "division by zero");
    }
    if (left instanceof Term.Whole(BigInteger a, _)
        && right instanceof Term.Whole(BigInteger b, _)) {
      return type instanceof DataType.SetType
          ? foldSets(operator, a, b, type)
          : foldWholes(operator, a, b, type, span);
    }
    if (left instanceof Term.Real(double a, _) && right instanceof Term.Real(double b, _)) {
      Term folded = foldReals(operator, a, b, type);
      if (folded != null) {
        return folded;
      }
      type = type == site.types().realConstant ? site.types().real : type;
    }
    if (left instanceof Term.Whole(BigInteger known, _)
        && (operator == Operator.AND || operator == Operator.OR)) {
      return known.signum() != 0 == (operator == Operator.OR)
          ? left
          : Conversions.converted(right, type);
    }
    left = Conversions.converted(left, type);
    right = Conversions.converted(right, type);
    return operator.isRelation()
        ? new Term.Comparison(operator, left, right, site.types().bool)
        : new Term.Operation(operator, left, right, type, span);
  }

  /** Compares two values of compatible ordinal types as numbers, whatever their signs. */
  Term compare(Operator operator, Term left, Term right) {
    if (left instanceof Term.Whole(BigInteger a, _)
        && right instanceof Term.Whole(BigInteger b, _)) {
      return relation(operator, a.compareTo(b));
    }
    DataType type = holdingBoth(left, right);
    return new Term.Comparison(
        operator,
        Conversions.converted(left, type),
        Conversions.converted(right, type),
        site.types().bool);
  }

  private DataType.Ordinal holdingBoth(Term left, Term right) {
    Interval a = rangeOf(left);
    Interval b = rangeOf(right);
    return Objects.requireNonNullElse(
        site.types().holding(a.low().min(b.low()), a.high().max(b.high())),
        site.types().sized(8, true));
  }

  private static Interval rangeOf(Term term) {
    var type = ((DataType.Ordinal) term.type()).base();
    return term instanceof Term.Whole(BigInteger value, _)
        ? new Interval(value, value)
        : new Interval(type.low(), type.high());
  }

  private static boolean divides(Operator operator) {
    return operator == Operator.DIV
        || operator == Operator.MOD
        || operator == Operator.REM
        || operator == Operator.DIVIDE;
  }

  private static boolean appliesTo(Operator operator, DataType type) {
    boolean whole = type instanceof DataType.Ordinal ordinal && ordinal.isNumeric();
    boolean ordered = type instanceof DataType.Ordinal || type instanceof DataType.Floating;
    return switch (operator) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          whole || type instanceof DataType.Floating || type instanceof DataType.SetType;
      case DIV, MOD, REM -> whole;
      case AND, OR -> Conversions.is(type, DataType.Kind.BOOLEAN);
      case EQUAL, UNEQUAL -> type.isScalar() || type instanceof DataType.SetType;
      case LESS, GREATER -> ordered;
      case AT_MOST, AT_LEAST -> ordered || type instanceof DataType.SetType;
      case IN -> false;
    };
  }

  /** The type at which two operands meet. */
  private DataType common(Operator operator, Term left, Term right, Span span) {
    DataType a = left.type();
    DataType b = right.type();
    if (a instanceof DataType.Ordinal x && b instanceof DataType.Ordinal y) {
      if (x.base() == y.base()) {
        return x.base();
      }
      if (x.isNumeric() && y.isNumeric()) {
        return commonNumber(operator, left, right, span);
      }
      if (x.kind() == DataType.Kind.STORAGE
          ? meetsStorage(x, right)
          : y.kind() == DataType.Kind.STORAGE && meetsStorage(y, left)) {
        return x.kind() == DataType.Kind.STORAGE ? x : y;
      }
    } else if (a instanceof DataType.Floating && b instanceof DataType.Floating) {
      return a == site.types().realConstant
              || (b != site.types().realConstant && b.size() > a.size())
          ? b
          : a;
    } else if (a == b) {
      return a;
    } else if (site.conversions().referencesAgree(a, b)
        || site.conversions().referencesAgree(b, a)) {
      boolean address =
          Conversions.is(a, DataType.Kind.ADDRESS) || Conversions.is(b, DataType.Kind.ADDRESS);
      return address ? site.types().address : a == site.types().nil ? b : a;
    } else if (Conversions.isCharArray(a)
        && (b instanceof DataType.StringType || Conversions.isCharArray(b))) {
      return a;
    }
    var finding =
        Diagnostic.at(
            Modula2Code.MISMATCH,
            span,
            "`" + operator + "` cannot combine " + a.name() + " with " + b.name());
    return site.error(
            finding.withHelp(
                b instanceof DataType.Floating
                    ? Conversions.remedy(a, b)
                    : Conversions.remedy(b, a)))
        .type();
  }

  private static boolean meetsStorage(DataType storage, Term other) {
    return other.isConstant() || other.type().size() == storage.size();
  }

  private DataType commonNumber(Operator operator, Term left, Term right, Span span) {
    BasicTypes types = site.types();
    var a = ((DataType.Ordinal) left.type()).base();
    var b = ((DataType.Ordinal) right.type()).base();
    if (a == types.address || b == types.address) {
      return types.address;
    }
    if (left.isConstant() && right.isConstant()) {
      return a == types.wholeConstant || (b != types.wholeConstant && b.size() > a.size()) ? b : a;
    }
    if (left.isConstant() || right.isConstant()) {
      return left.isConstant()
          ? withConstant(operator, right, (Term.Whole) left, span)
          : withConstant(operator, left, (Term.Whole) right, span);
    }
    if (a.signed() == b.signed() || a.adaptable() || b.adaptable()) {
      DataType.Ordinal firm = a.adaptable() ? b : a;
      DataType.Ordinal wider = a.size() == b.size() ? firm : a.size() > b.size() ? a : b;
      return wider.adaptable() && !firm.adaptable()
          ? (firm.signed() ? types.integer : types.cardinal)
          : wider;
    }
    if (operator.isRelation()) {
      site.error(
          Modula2Code.MIXED_SIGNS.at(
              span,
              "comparing " + a.name() + " with " + b.name() + " is not standard",
              "convert one side with VAL"));
      return holdingBoth(left, right);
    }
    return site.error(
            Modula2Code.MISMATCH.at(
                span,
                "`" + operator + "` cannot combine " + a.name() + " with " + b.name(),
                "convert one side with VAL"))
        .type();
  }

  private DataType withConstant(Operator operator, Term variable, Term.Whole constant, Span span) {
    var type = ((DataType.Ordinal) variable.type()).base();
    var declared = ((DataType.Ordinal) constant.type()).base();
    boolean typed = declared != site.types().wholeConstant;
    if (typed
        && (declared.size() > type.size()
            || (type.adaptable() && declared.size() == type.size()))) {
      return declared;
    }
    if (type.holds(constant.value())) {
      return type;
    }
    if (type.adaptable() && site.types().integer.holds(constant.value())) {
      return site.types().integer;
    }
    if (operator.isRelation() || type.signed() || constant.value().signum() > 0) {
      return holdingBoth(variable, constant);
    }
    return site.conversions().checked(constant, type, span).type();
  }

  private Term membership(Term element, Term set, Span span) {
    if (!(set.type() instanceof DataType.SetType type)) {
      return site.mismatch(span, "a set after IN", set.type());
    }
    DataType.Ordinal range = type.element();
    if (!(element.type() instanceof DataType.Ordinal given)
        || !(given.base() == range.base() || (given.isNumeric() && range.isNumeric()))) {
      return site.mismatch(span, range.name() + " before IN", element.type());
    }
    if (element instanceof Term.Whole(BigInteger value, _)
        && set instanceof Term.Whole(BigInteger bits, _)) {
      return site.types()
          .truth(range.holds(value) && bits.testBit(value.subtract(range.low()).intValue()));
    }
    return new Term.Comparison(
        Operator.IN, site.conversions().concrete(element), set, site.types().bool);
  }

  private Term relation(Operator operator, int order) {
    return site.types()
        .truth(
            switch (operator) {
              case EQUAL -> order == 0;
              case UNEQUAL -> order != 0;
              case LESS -> order < 0;
              case AT_MOST -> order <= 0;
              case GREATER -> order > 0;
              default -> order >= 0;
            });
  }

  private Term foldWholes(Operator operator, BigInteger a, BigInteger b, DataType type, Span span) {
    if (operator.isRelation()) {
      return relation(operator, a.compareTo(b));
    }
    BigInteger result =
        switch (operator) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> a.divide(b);
          case REM -> a.remainder(b);
          case MOD -> a.mod(b.abs());
          case DIV -> a.subtract(a.mod(b.abs())).divide(b);
          case AND -> a.and(b);
          default -> a.or(b);
        };
    return whole(result, (DataType.Ordinal) type, span);
  }

  /** A folded number keeps its operands' type for as long as it fits. */
  Term whole(BigInteger value, DataType.Ordinal type, Span span) {
    if (!site.types().wholeConstant.holds(value)) {
      return site.error(Modula2Code.OUT_OF_RANGE, span, "this constant needs more than 128 bits");
    }
    return new Term.Whole(
        value, type.base().holds(value) ? type.base() : site.types().wholeConstant);
  }

  private Term foldSets(Operator operator, BigInteger a, BigInteger b, DataType type) {
    return switch (operator) {
      case ADD -> new Term.Whole(a.or(b), type);
      case SUBTRACT -> new Term.Whole(a.andNot(b), type);
      case MULTIPLY -> new Term.Whole(a.and(b), type);
      case DIVIDE -> new Term.Whole(a.xor(b), type);
      case AT_MOST -> site.types().truth(a.andNot(b).signum() == 0);
      case AT_LEAST -> site.types().truth(b.andNot(a).signum() == 0);
      default -> relation(operator, a.compareTo(b));
    };
  }

  /** Null if the result is not finite: that is left to run time. */
  private @Nullable Term foldReals(Operator operator, double a, double b, DataType type) {
    if (operator.isRelation()) {
      return relation(operator, a < b ? -1 : a > b ? 1 : 0);
    }
    double result =
        switch (operator) {
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case MULTIPLY -> a * b;
          default -> a / b;
        };
    return Double.isFinite(result) ? Conversions.real(result, type) : null;
  }
}
