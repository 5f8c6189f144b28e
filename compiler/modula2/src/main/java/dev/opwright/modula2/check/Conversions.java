package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules of compatibility, and the conversions that they imply. */
record Conversions(Site site) {
  static boolean is(DataType type, DataType.Kind kind) {
    return type instanceof DataType.Ordinal ordinal && ordinal.kind() == kind;
  }

  static boolean isCharArray(DataType type) {
    return type instanceof DataType.Indexed array && is(array.element(), DataType.Kind.CHARACTER);
  }

  static String show(BigInteger value, DataType type) {
    if (!is(type, DataType.Kind.CHARACTER)) {
      return value.toString();
    }
    int code = value.intValue();
    return code > ' ' && code < 0x7f && code != '"'
        ? "\"" + (char) code + "\""
        : value.toString(8) + "C";
  }

  static Term text(String bytes) {
    return new Term.Text(bytes, new DataType.StringType(Math.max(1, bytes.length())));
  }

  /** A string of at most one character as a CHAR; anything else as it is. */
  Term asCharacter(Term term) {
    if (term instanceof Term.Text(String bytes, DataType.StringType _) && bytes.length() <= 1) {
      return new Term.Whole(
          BigInteger.valueOf(bytes.isEmpty() ? 0 : bytes.charAt(0)), site.types().character);
    }
    return term;
  }

  /** A constant CHAR as a string; anything else as it is. */
  static Term asText(Term term) {
    return term instanceof Term.Whole(BigInteger code, DataType type)
            && is(type, DataType.Kind.CHARACTER)
        ? text(String.valueOf((char) code.intValue()))
        : term;
  }

  boolean same(DataType first, DataType second) {
    DataType a = site.visible(first);
    DataType b = site.visible(second);
    if (a instanceof DataType.OpenArray(DataType left)
        && b instanceof DataType.OpenArray(DataType right)) {
      return same(left, right);
    }
    return a == b || a == DataType.INVALID || b == DataType.INVALID;
  }

  boolean matches(Signature a, Signature b) {
    if (a.parameters().size() != b.parameters().size() || a.variadic() != b.variadic()) {
      return false;
    }
    for (int index = 0; index < a.parameters().size(); index++) {
      Signature.Parameter left = a.parameters().get(index);
      Signature.Parameter right = b.parameters().get(index);
      boolean passedAlike =
          a.foreign() == b.foreign() || !(left.type() instanceof DataType.OpenArray);
      if (left.byReference() != right.byReference()
          || !same(left.type(), right.type())
          || !passedAlike) {
        return false;
      }
    }
    return a.result() == null || b.result() == null
        ? a.result() == b.result()
        : same(a.result(), b.result());
  }

  static boolean isPointer(DataType type) {
    return type instanceof DataType.Pointer
        || (type instanceof DataType.Opaque
            && (isPointer(type.actual()) || is(type.actual(), DataType.Kind.ADDRESS)));
  }

  /** Whether a pointer or a procedure of one type may stand for one of the other. */
  boolean referencesAgree(DataType from, DataType to) {
    if (from instanceof DataType.ProcedureType a && to instanceof DataType.ProcedureType b) {
      return a == b || matches(a.signature().get(), b.signature().get());
    }
    boolean fromAny = from == site.types().nil || is(from, DataType.Kind.ADDRESS);
    return (fromAny && (isPointer(to) || to instanceof DataType.ProcedureType))
        || (isPointer(from) && is(to, DataType.Kind.ADDRESS));
  }

  /** The value as it is stored in a variable of a type, if it may be. */
  Term assigned(Term value, DataType declared, Span span) {
    DataType target = site.visible(declared);
    if (value.type() == DataType.INVALID || target == DataType.INVALID) {
      return Term.INVALID;
    }
    if (isCharArray(target)
        && asText(value) instanceof Term.Text(String bytes, DataType.StringType _)) {
      if (target instanceof DataType.OpenArray) {
        return asText(value);
      }
      return bytes.length() <= target.size()
          ? new Term.Text(bytes, target)
          : site.error(
              Modula2Code.MISMATCH,
              span,
              "a string of " + bytes.length() + " characters does not fit in " + target.name());
    }
    if (target instanceof DataType.OpenArray) {
      return site.error(
          Modula2Code.MISMATCH.at(
              span,
              "an open array cannot be assigned whole",
              "copy its elements, or use Strings.Assign"));
    }
    Term term = asCharacter(value);
    DataType source = term.type();
    if (term instanceof Term.ProcedureValue(Procedure procedure, _) && procedure.parent() != null) {
      return site.error(
          Modula2Code.MISMATCH, span, "a procedure inside another cannot be used as a value");
    }
    if (source == target) {
      return term;
    }
    if (source instanceof DataType.Ordinal from
        && target instanceof DataType.Ordinal to
        && (from.base() == to.base() || (from.isNumeric() && to.isNumeric()))) {
      return checked(adapted(term, from, to), to, span);
    }
    if ((source instanceof DataType.Floating && target instanceof DataType.Floating)
        || referencesAgree(source, target)) {
      return converted(term, target);
    }
    if (is(target, DataType.Kind.STORAGE)
        && term instanceof Term.Whole
        && is(source, DataType.Kind.WHOLE)) {
      return converted(term, target);
    }
    if ((is(target, DataType.Kind.STORAGE) || is(source, DataType.Kind.STORAGE))
        && source.size() == target.size()) {
      return reinterpreted(term, target);
    }
    if (is(target, DataType.Kind.STORAGE)
        && source instanceof DataType.Ordinal
        && source.size() < target.size()) {
      return converted(term, target);
    }
    var finding =
        Diagnostic.at(
            Modula2Code.MISMATCH, span, "expected " + target.name() + ", found " + source.name());
    return site.error(finding.withHelp(remedy(source, target)));
  }

  static @Nullable String remedy(DataType source, DataType target) {
    if (source instanceof DataType.Floating && is(target, DataType.Kind.WHOLE)) {
      return "convert with TRUNC";
    }
    if (target instanceof DataType.Floating && is(source, DataType.Kind.WHOLE)) {
      return "convert with FLOAT, or write a constant with a point, as in 1.0";
    }
    return source.name().equals(target.name())
        ? "types that are written out twice differ; declare one with a name and use it in both"
            + " places"
        : null;
  }

  /** Lets {@code ORD(a) - ORD(b)} be negative where a signed number is wanted. */
  Term adapted(Term term, DataType.Ordinal from, DataType.Ordinal to) {
    boolean adapts =
        from.adaptable()
            && !term.isConstant()
            && from.signed() != to.signed()
            && to.kind() == DataType.Kind.WHOLE
            && (from.size() == to.size() || (to.signed() && term instanceof Term.Operation));
    return adapts
        ? converted(term, to.signed() ? site.types().integer : site.types().cardinal)
        : term;
  }

  /** Converts to an ordinal type, making sure of the range now or at run time. */
  Term checked(Term term, DataType.Ordinal target, Span span) {
    if (target.kind() == DataType.Kind.ADDRESS || target.kind() == DataType.Kind.STORAGE) {
      return converted(term, target);
    }
    if (term instanceof Term.Real(double value, _)) {
      return checked(
          new Term.Whole(new BigDecimal(value).toBigInteger(), site.types().wholeConstant),
          target,
          span);
    }
    if (term instanceof Term.Whole(BigInteger value, DataType type)) {
      String range = show(target.low(), target) + ".." + show(target.high(), target);
      return target.holds(value)
          ? new Term.Whole(value, target)
          : site.error(
              Modula2Code.OUT_OF_RANGE,
              span,
              show(value, type)
                  + " lies outside "
                  + (target.name().startsWith("[") ? "" : target.name() + ", ")
                  + range);
    }
    return term.type() == target ? term : new Term.Convert(term, target, span);
  }

  /** Converts between scalar types with no check; whole numbers wrap. */
  static Term converted(Term term, DataType target) {
    if (term.type() == target || term.type() == DataType.INVALID) {
      return term;
    }
    if (term instanceof Term.Whole(BigInteger value, _)) {
      if (target instanceof DataType.Floating) {
        return real(value.doubleValue(), target);
      }
      return new Term.Whole(
          target instanceof DataType.Ordinal ordinal && !ordinal.holds(value)
              ? ordinal.wrap(value)
              : value,
          target);
    }
    if (term instanceof Term.Real(double value, _)) {
      return target instanceof DataType.Floating
          ? real(value, target)
          : converted(new Term.Whole(new BigDecimal(value).toBigInteger(), term.type()), target);
    }
    return term instanceof Term.ProcedureValue(Procedure procedure, _)
        ? new Term.ProcedureValue(procedure, target)
        : new Term.Convert(term, target, null);
  }

  static Term real(double value, DataType type) {
    return new Term.Real(
        type.size() == 4 ? Math.clamp((float) value, -Float.MAX_VALUE, Float.MAX_VALUE) : value,
        type);
  }

  /** The same bytes as another type. Scalars of different sizes are converted instead. */
  Term reinterpreted(Term value, DataType target) {
    Term term = target.isScalar() ? asCharacter(value) : value;
    DataType source = term.type();
    boolean floats = source instanceof DataType.Floating || target instanceof DataType.Floating;
    if (term instanceof Term.Whole(BigInteger bits, _) && target instanceof DataType.SetType set) {
      return new Term.Whole(bits.mod(BigInteger.ONE.shiftLeft((int) set.size() * 8)), target);
    }
    if (source.isScalar()
        && target.isScalar()
        && (source.size() != target.size()
            || source == site.types().wholeConstant
            || (term.isConstant() && !floats))) {
      return converted(term, target);
    }
    return source == target ? term : new Term.Reinterpret(concrete(term), target);
  }

  /** Gives a constant of no particular type the most ordinary one that holds it. */
  Term concrete(Term term) {
    BasicTypes types = site.types();
    if (term instanceof Term.Whole(BigInteger value, DataType type)
        && type == types.wholeConstant) {
      return converted(
          term, Objects.requireNonNullElse(types.holding(value, value), types.longInteger));
    }
    return term.type() == types.realConstant ? converted(term, types.real) : term;
  }
}
