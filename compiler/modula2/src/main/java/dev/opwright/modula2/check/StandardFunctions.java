package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.List;

/** Checks one call of a standard function, or of one from SYSTEM. */
record StandardFunctions(Site site, Standard name, Expression.Call call) {
  Term check() {
    if (StandardProcedures.ALL.contains(name)) {
      return site.error(Modula2Code.MISMATCH, call.span(), "`" + name + "` returns no value");
    }
    int count =
        switch (name) {
          case VARARGS -> 0;
          case VAL, CAST, ADDADR, SUBADR, DIFADR, SHIFT, ROTATE, VAARG -> 2;
          default -> 1;
        };
    // TSIZE may be given a variant's tags; every variant takes the room of the largest.
    if (!new Calls(site).takes(call, count, name == Standard.TSIZE ? Integer.MAX_VALUE : count)) {
      return Term.INVALID;
    }
    BasicTypes types = site.types();
    Expressions expressions = site.expressions();
    return switch (name) {
      case ABS -> abs(expressions.value(argument(0)));
      case CAP -> cap(expressions.value(argument(0), types.character));
      case CHR -> convert(expressions.whole(argument(0)), types.character);
      case ODD -> odd(expressions.whole(argument(0)));
      case ORD -> ord(site.conversions().asCharacter(expressions.value(argument(0))));
      case FLOAT -> convert(number(), types.real);
      case LFLOAT -> convert(number(), types.get(Standard.LONGREAL));
      case SFLOAT -> convert(number(), types.get(Standard.SHORTREAL));
      case TRUNC -> truncate(types.truncated);
      case LTRUNC -> truncate(types.longInteger);
      case STRUNC -> truncate(types.get(Standard.SHORTINT));
      case INT -> convert(expressions.value(argument(0)), types.integer);
      case VAL -> convert(expressions.value(argument(1)), expressions.type(argument(0)));
      case CAST -> new Calls(site).transfer(argument(1), expressions.type(argument(0)));
      case HIGH -> high(Conversions.asText(expressions.value(argument(0))));
      case LENGTH -> length(Conversions.asText(expressions.value(argument(0))));
      case MIN, MAX -> bound(subjectType(expressions.meaning(argument(0))));
      case SIZE, TSIZE, TBITSIZE -> size(expressions.meaning(argument(0)));
      case ADR -> address(Conversions.asText(expressions.value(argument(0))));
      case MAKEADR -> convert(expressions.whole(argument(0)), types.address);
      case ADDADR -> offset(Operator.ADD, expressions.whole(argument(1)));
      case SUBADR -> offset(Operator.SUBTRACT, expressions.whole(argument(1)));
      case DIFADR ->
          Conversions.converted(
              offset(Operator.SUBTRACT, expressions.value(argument(1), types.address)),
              types.integer);
      case SHIFT, ROTATE -> shift(expressions.value(argument(0)), expressions.whole(argument(1)));
      case VARARGS ->
          site.procedure() != null && site.procedure().signature().variadic()
              ? new Term.Intrinsic(Term.Intrinsic.Function.VARARGS, List.of(), types.address)
              : site.error(
                  Modula2Code.MISPLACED,
                  call.span(),
                  "VARARGS stands only in a procedure whose parameters end with `...`");
      default ->
          nextVariadic(
              expressions.value(argument(0), types.address), expressions.type(argument(1)));
    };
  }

  private Expression argument(int index) {
    return call.arguments().get(index);
  }

  private Term expected(String what, DataType found) {
    return site.mismatch(argument(0).span(), what, found);
  }

  private static Term intrinsic(Term.Intrinsic.Function function, Term operand, DataType type) {
    return operand.type() == DataType.INVALID
        ? Term.INVALID
        : new Term.Intrinsic(function, List.of(operand), type);
  }

  private Term number() {
    Term term = site.expressions().value(argument(0));
    return term.type() instanceof DataType.Floating
            || Conversions.is(term.type(), DataType.Kind.WHOLE)
        ? term
        : expected("a number", term.type());
  }

  private Term truncate(DataType target) {
    Term term = site.expressions().value(argument(0));
    return term.type() instanceof DataType.Floating
        ? convert(term, target)
        : expected("a real number", term.type());
  }

  private Term convert(Term value, DataType target) {
    Term term = site.conversions().asCharacter(value);
    Span span = call.arguments().getLast().span();
    if (term.type() == DataType.INVALID || target == DataType.INVALID) {
      return Term.INVALID;
    }
    if (!term.type().isScalar() || !target.isScalar()) {
      return site.conversions().same(term.type(), target)
          ? term
          : site.error(
              Modula2Code.MISMATCH,
              span,
              term.type().name() + " cannot be converted to " + target.name());
    }
    if (target instanceof DataType.Ordinal to
        && !Conversions.is(term.type(), DataType.Kind.STORAGE)
        && !Conversions.is(term.type(), DataType.Kind.ADDRESS)) {
      if (term.type() instanceof DataType.Ordinal from) {
        return site.conversions().checked(site.conversions().adapted(term, from, to), to, span);
      }
      if (term.type() instanceof DataType.Floating) {
        return site.conversions().checked(term, to, span);
      }
    }
    return target instanceof DataType.SetType
        ? site.conversions().reinterpreted(term, target)
        : Conversions.converted(term, target);
  }

  private Term abs(Term term) {
    if (term instanceof Term.Real(double value, DataType type)) {
      return new Term.Real(Math.abs(value), type);
    }
    if (term.type() instanceof DataType.Floating) {
      return intrinsic(Term.Intrinsic.Function.ABS, term, term.type());
    }
    if (!(term.type() instanceof DataType.Ordinal type) || type.kind() != DataType.Kind.WHOLE) {
      return expected("a number", term.type());
    }
    if (term instanceof Term.Whole(BigInteger value, _)) {
      return new Operators(site).whole(value.abs(), type, call.span());
    }
    DataType.Ordinal base = type.base().adaptable() ? site.types().truncated : type.base();
    return base.signed()
        ? intrinsic(Term.Intrinsic.Function.ABS, Conversions.converted(term, base), base)
        : Conversions.converted(term, base);
  }

  private Term cap(Term term) {
    if (term instanceof Term.Whole(BigInteger value, DataType type)) {
      int code = value.intValue();
      return new Term.Whole(
          BigInteger.valueOf(code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code), type);
    }
    return intrinsic(Term.Intrinsic.Function.CAP, term, site.types().character);
  }

  private Term odd(Term term) {
    return term instanceof Term.Whole(BigInteger value, _)
        ? site.types().truth(value.testBit(0))
        : intrinsic(Term.Intrinsic.Function.ODD, term, site.types().bool);
  }

  private Term ord(Term term) {
    // A small set gives its bits.
    if (!(term.type() instanceof DataType.Ordinal
        || (term.type() instanceof DataType.SetType set && set.isScalar()))) {
      return expected("a value of an ordinal type", term.type());
    }
    return term instanceof Term.Whole(BigInteger value, _)
        ? new Term.Whole(value, site.types().wholeConstant)
        : Conversions.converted(term, site.types().natural);
  }

  private Term high(Term array) {
    if (array.type() instanceof DataType.Array type) {
      DataType.Ordinal index = type.index();
      return new Term.Whole(
          index.high(), index.isNumeric() ? site.types().wholeConstant : index.base());
    }
    if (array.type() instanceof DataType.StringType(long size)) {
      return site.types().number(size - 1);
    }
    return array.type() instanceof DataType.OpenArray
        ? intrinsic(Term.Intrinsic.Function.HIGH, array, site.types().natural)
        : expected("an array", array.type());
  }

  private Term length(Term string) {
    if (string instanceof Term.Text(String bytes, _)) {
      return site.types().number(bytes.indexOf(0) < 0 ? bytes.length() : bytes.indexOf(0));
    }
    return Conversions.isCharArray(string.type())
        ? intrinsic(Term.Intrinsic.Function.LENGTH, string, site.types().natural)
        : expected("a string", string.type());
  }

  private DataType subjectType(Meaning subject) {
    if (subject instanceof Meaning.OfValue(Term term)) {
      return site.conversions().concrete(term).type();
    }
    return subject instanceof Meaning.OfType(DataType type)
        ? type
        : site.expressions().wrongKind(argument(0), subject, "a type or a variable").type();
  }

  private Term bound(DataType subject) {
    boolean least = name == Standard.MIN;
    DataType type = subject instanceof DataType.SetType set ? set.element() : subject;
    if (type instanceof DataType.Floating) {
      return Conversions.real(least ? -Double.MAX_VALUE : Double.MAX_VALUE, type);
    }
    if (!(type instanceof DataType.Ordinal ordinal)) {
      return expected("an ordinal or real type", type);
    }
    return new Term.Whole(
        least ? ordinal.low() : ordinal.high(),
        ordinal.base().adaptable() ? site.types().wholeConstant : ordinal.base());
  }

  private Term size(Meaning subject) {
    if (subject instanceof Meaning.OfValue(Term term)
        && term.type() instanceof DataType.OpenArray) {
      return intrinsic(Term.Intrinsic.Function.SIZE, term, site.types().natural);
    }
    DataType type = subjectType(subject);
    return type == DataType.INVALID
        ? Term.INVALID
        : site.types().number(name == Standard.TBITSIZE ? type.size() * 8 : type.size());
  }

  private Term address(Term operand) {
    if (operand instanceof Term.ProcedureValue) {
      return Conversions.converted(operand, site.types().address);
    }
    if (operand.type().isScalar() && !operand.isVariable() && !(operand instanceof Term.Element)) {
      return site.error(
          Modula2Code.WRONG_KIND, argument(0).span(), "expected a variable or a string");
    }
    return new Calls(site).addressOf(operand);
  }

  private Term offset(Operator operator, Term distance) {
    return new Operators(site)
        .apply(
            operator,
            site.expressions().value(argument(0), site.types().address),
            distance,
            call.span());
  }

  private Term shift(Term bits, Term distance) {
    if (!(bits.type() instanceof DataType.SetType
        || Conversions.is(bits.type(), DataType.Kind.STORAGE))) {
      return expected("a set", bits.type());
    }
    if (bits instanceof Term.Whole(BigInteger value, DataType.SetType type)
        && distance instanceof Term.Whole(BigInteger by, _)) {
      BigInteger width = type.element().count();
      int places =
          (name == Standard.ROTATE ? by.mod(width) : by.min(width).max(width.negate())).intValue();
      BigInteger moved =
          name == Standard.ROTATE
              ? value.shiftLeft(places).or(value.shiftRight(width.intValue() - places))
              : value.shiftLeft(places);
      return new Term.Whole(moved.mod(BigInteger.ONE.shiftLeft(width.intValue())), type);
    }
    var function =
        name == Standard.SHIFT ? Term.Intrinsic.Function.SHIFT : Term.Intrinsic.Function.ROTATE;
    return new Term.Intrinsic(
        function,
        List.of(bits, Conversions.converted(distance, site.types().integer)),
        bits.type());
  }

  private Term nextVariadic(Term list, DataType type) {
    return type.isScalar()
        ? intrinsic(Term.Intrinsic.Function.VAARG, list, type)
        : site.mismatch(argument(1).span(), "a scalar type", type);
  }
}
