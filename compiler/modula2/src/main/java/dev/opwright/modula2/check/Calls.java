package dev.opwright.modula2.check;

import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.util.ArrayList;
import java.util.List;

/** Checks calls and their arguments. */
record Calls(Site site) {
  /** A call in an expression, or a type transfer. */
  Term function(Expression.Call call) {
    Meaning callee = site.expressions().meaning(call.callee());
    if (callee instanceof Meaning.OfStandard(Standard name)) {
      return new StandardFunctions(site, name, call).check();
    }
    if (callee instanceof Meaning.OfType(DataType type)) {
      return takes(call, 1, 1) ? transfer(call.arguments().getFirst(), type) : Term.INVALID;
    }
    Term term = call(callee, call);
    if (term instanceof Term.Call checked && checked.signature().result() == null) {
      return site.error(
          Modula2Code.MISMATCH,
          call.span(),
          "`" + call.callee().span().text() + "` returns no value");
    }
    return term;
  }

  List<Action> statement(Expression.Call call) {
    Meaning callee = site.expressions().meaning(call.callee());
    if (callee instanceof Meaning.OfStandard(Standard name)) {
      return new StandardProcedures(site, name, call).check();
    }
    if (!(call(callee, call) instanceof Term.Call checked)) {
      return List.of();
    }
    if (checked.signature().result() != null && !checked.signature().optionalResult()) {
      unusedResult(call);
    }
    return List.of(new Action.Invoke(checked));
  }

  void unusedResult(Expression.Call call) {
    site.error(
        Modula2Code.MISMATCH.at(
            call.span(),
            "the result of `" + call.callee().span().text() + "` is not used",
            "assign it to a variable"));
  }

  Term transfer(Expression operand, DataType type) {
    Term value = site.expressions().value(operand);
    if (value.type() == DataType.INVALID || type == DataType.INVALID) {
      return Term.INVALID;
    }
    if (value.type().size() < type.size()
        && !(value.type().isScalar() && type.isScalar())
        && !(value.type() instanceof DataType.OpenArray)
        && !(value instanceof Term.Text)
        && !(value instanceof Term.Whole && type instanceof DataType.SetType)) {
      return site.error(
          Modula2Code.MISMATCH,
          operand.span(),
          value.type().name() + " is smaller than " + type.name());
    }
    if (value instanceof Term.Text(String bytes, _)
        && Conversions.isCharArray(type)
        && bytes.length() <= type.size()) {
      return new Term.Text(bytes, type);
    }
    return site.conversions().reinterpreted(value, type);
  }

  /** Whether the number of arguments is right; if not, says so. */
  boolean takes(Expression.Call call, int least, int most) {
    int given = call.arguments().size();
    if (given >= least && given <= most) {
      return true;
    }
    int due = given < least ? least : most;
    String bound = least == most ? "" : given < least ? "at least " : "at most ";
    site.error(
        Modula2Code.ARGUMENT_COUNT,
        call.span(),
        "`"
            + call.callee().span().text()
            + "` takes "
            + bound
            + due
            + (due == 1 ? " argument" : " arguments")
            + ", not "
            + given);
    return false;
  }

  private Term call(Meaning meaning, Expression.Call call) {
    Term callee =
        meaning instanceof Meaning.OfValue(Term term)
            ? term
            : site.expressions().wrongKind(call.callee(), meaning, "a procedure");
    if (!(callee.type() instanceof DataType.ProcedureType type)) {
      call.arguments().forEach(site.expressions()::meaning);
      return site.mismatch(call.callee().span(), "a procedure", callee.type());
    }
    Signature signature = type.signature().get();
    int fixed = signature.parameters().size();
    if (!takes(call, fixed, signature.variadic() ? Integer.MAX_VALUE : fixed)) {
      call.arguments().forEach(site.expressions()::meaning);
      return Term.INVALID;
    }
    var arguments = new ArrayList<Term>();
    for (Expression argument : call.arguments()) {
      arguments.add(
          arguments.size() < fixed
              ? argument(
                  argument, signature.parameters().get(arguments.size()), signature.foreign())
              : variadic(argument));
    }
    DataType result =
        signature.result() == null ? DataType.INVALID : site.visible(signature.result());
    return new Term.Call(callee, signature, arguments, result, call.span());
  }

  private Term argument(Expression argument, Signature.Parameter formal, boolean foreign) {
    DataType type = site.visible(formal.type());
    if (formal.byReference()) {
      Term actual = site.addressed(site.expressions().variable(argument));
      boolean fits =
          type instanceof DataType.OpenArray open
              ? fillsOpenArray(actual.type(), open)
              : standsFor(actual.type(), type);
      return fits
          ? actual
          : site.mismatch(argument.span(), "a variable of type " + type.name(), actual.type());
    }
    if (type instanceof DataType.OpenArray open) {
      Term actual =
          site.conversions().concrete(Conversions.asText(site.expressions().value(argument)));
      return fillsOpenArray(actual.type(), open)
          ? foreign ? unescaped(actual) : actual
          : site.mismatch(argument.span(), type.name(), actual.type());
    }
    if (!foreign || !Conversions.is(type, DataType.Kind.ADDRESS)) {
      return site.expressions().value(argument, type);
    }
    Term actual = site.expressions().value(argument);
    return actual.type().isScalar()
        ? site.conversions().assigned(actual, type, argument.span())
        : addressOf(unescaped(actual));
  }

  private boolean standsFor(DataType actual, DataType formal) {
    return site.conversions().same(actual, formal)
        || (Conversions.is(formal, DataType.Kind.ADDRESS) && Conversions.isPointer(actual))
        || (Conversions.is(formal, DataType.Kind.STORAGE) && actual.size() == formal.size())
        || (formal instanceof DataType.ProcedureType
            && actual instanceof DataType.ProcedureType
            && site.conversions().referencesAgree(actual, formal));
  }

  private boolean fillsOpenArray(DataType actual, DataType.OpenArray formal) {
    DataType element = formal.element();
    if (actual == DataType.INVALID || Conversions.is(element, DataType.Kind.STORAGE)) {
      return true;
    }
    if (actual instanceof DataType.StringType || actual == site.types().character) {
      return element == site.types().character;
    }
    return actual instanceof DataType.Indexed array
        && (element instanceof DataType.OpenArray inner
            ? array.element() instanceof DataType.Indexed && fillsOpenArray(array.element(), inner)
            : site.conversions().same(array.element(), element));
  }

  /** An argument after {@code ...}, promoted as in C. Arrays and strings go by address. */
  private Term variadic(Expression argument) {
    Term actual = site.conversions().concrete(site.expressions().value(argument));
    if (actual.type() instanceof DataType.Floating) {
      return Conversions.converted(actual, site.types().real);
    }
    return actual.type().isScalar() ? actual : addressOf(unescaped(actual));
  }

  Term addressOf(Term operand) {
    return new Term.Intrinsic(
        Term.Intrinsic.Function.ADDRESS, List.of(site.addressed(operand)), site.types().address);
  }

  /** In a string that goes straight to a C function, a backslash escapes as it does in C. */
  private static Term unescaped(Term term) {
    if (!(term instanceof Term.Text(String bytes, DataType.StringType _))) {
      return term;
    }
    var out = new StringBuilder();
    for (int at = 0; at < bytes.length(); at++) {
      int escape =
          bytes.charAt(at) == '\\' && at + 1 < bytes.length()
              ? "abfnrt0\\".indexOf(bytes.charAt(at + 1))
              : -1;
      out.append(escape < 0 ? bytes.charAt(at) : "\7\b\f\n\r\t\0\\".charAt(escape));
      at += escape < 0 ? 0 : 1;
    }
    return Conversions.text(out.toString());
  }
}
