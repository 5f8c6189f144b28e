package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.il.Data;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.resolve.Symbol;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;

/** Checks expressions, and resolves the names in them. */
record Expressions(Site site) {
  Term value(Expression expression) {
    Meaning meaning = meaning(expression);
    return meaning instanceof Meaning.OfValue(Term term)
        ? term
        : wrongKind(expression, meaning, "a value");
  }

  /** A value where a type is due, converted to it. */
  Term value(Expression expression, DataType expected) {
    Term term =
        expression instanceof Expression.Braces braces
                && braces.type() == null
                && !(expected instanceof DataType.SetType)
                && !expected.isScalar()
            ? new Constructors(site).construct(braces, expected)
            : value(expression);
    return site.conversions().assigned(term, expected, expression.span());
  }

  Term condition(Expression expression) {
    return value(expression, site.types().bool);
  }

  /** Something that can be assigned to. */
  Term variable(Expression expression) {
    Meaning meaning = meaning(expression);
    if (!(meaning instanceof Meaning.OfValue(Term term))) {
      return wrongKind(expression, meaning, "a variable");
    }
    String found =
        term instanceof Term.ProcedureValue
            ? "a procedure"
            : term.isConstant() ? "a constant" : "an expression";
    return term.isVariable()
        ? term
        : site.error(
            Modula2Code.WRONG_KIND, expression.span(), "expected a variable, found " + found);
  }

  Term constant(Expression expression) {
    Term term = value(expression);
    return term.isConstant()
        ? term
        : site.error(Modula2Code.NOT_CONSTANT, expression.span(), "expected a constant expression");
  }

  Term ordinal(Expression expression) {
    return ordinal(value(expression), expression.span());
  }

  Term ordinalConstant(Expression expression) {
    return ordinal(constant(expression), expression.span());
  }

  private Term ordinal(Term value, Span span) {
    Term term = site.conversions().asCharacter(value);
    return term.type() instanceof DataType.Ordinal
        ? term
        : site.mismatch(span, "a value of an ordinal type", term.type());
  }

  Term whole(Expression expression) {
    return whole(value(expression), expression.span());
  }

  Term whole(Term term, Span span) {
    return term.type() instanceof DataType.Ordinal type && type.isNumeric()
        ? term
        : site.mismatch(span, "a whole number", term.type());
  }

  DataType type(Expression name) {
    Meaning meaning = meaning(name);
    return meaning instanceof Meaning.OfType(DataType type)
        ? type
        : wrongKind(name, meaning, "a type").type();
  }

  Term wrongKind(Expression expression, Meaning found, String expected) {
    return found.isInvalid()
        ? Term.INVALID
        : site.error(
            Modula2Code.WRONG_KIND,
            expression.span(),
            "expected " + expected + ", found " + found.describe());
  }

  Meaning meaning(Expression expression) {
    BasicTypes types = site.types();
    return switch (expression) {
      case Expression.Identifier name -> identifier(name);
      case Expression.Select select -> select(select);
      case Expression.WholeLiteral literal ->
          of(new Term.Whole(literal.value(), types.wholeConstant));
      case Expression.CharLiteral literal ->
          of(new Term.Whole(BigInteger.valueOf(literal.code()), types.character));
      case Expression.RealLiteral literal -> of(new Term.Real(literal.value(), types.realConstant));
      case Expression.TextLiteral literal -> of(Conversions.text(literal.bytes()));
      case Expression.Subscript subscript -> of(subscript(subscript));
      case Expression.Dereference dereference -> of(dereference(dereference));
      case Expression.Call call -> of(new Calls(site).function(call));
      case Expression.Not not -> of(new Operators(site).not(condition(not.operand())));
      case Expression.Signed signed ->
          of(new Operators(site).signed(signed.negative(), value(signed.operand()), signed.span()));
      case Expression.Infix infix ->
          of(
              new Operators(site)
                  .apply(
                      infix.operator(), value(infix.left()), value(infix.right()), infix.span()));
      case Expression.Braces braces ->
          of(
              new Constructors(site)
                  .construct(braces, braces.type() == null ? types.bitset : type(braces.type())));
    };
  }

  private static Meaning of(Term term) {
    return new Meaning.OfValue(term);
  }

  private Meaning identifier(Expression.Identifier name) {
    boolean unknownFields = false;
    for (Term record : site.opened().reversed()) {
      DataType.Field field =
          record.type() instanceof DataType.RecordType type ? type.fields().get(name.text()) : null;
      if (field != null) {
        return of(field(record, field));
      }
      unknownFields |= record.type() == DataType.INVALID;
    }
    if (unknownFields) {
      return Meaning.INVALID;
    }
    Symbol symbol = site.scope().find(name.text());
    if (symbol == null) {
      symbol = site.meanings().resolution.pervasive().get(name.text());
    }
    return symbol != null ? symbol(symbol, name.span()) : of(undeclared(name));
  }

  private Term undeclared(Expression.Identifier name) {
    switch (name.text()) {
      case "__LINE__" -> {
        return site.types().number(name.span().line());
      }
      case "__COLUMN__" -> {
        return site.types().number(name.span().column());
      }
      case "__FILE__" -> {
        return Conversions.text(
            Data.Text.of(name.span().source().name().getBytes(StandardCharsets.UTF_8)).latin1());
      }
      case "__FUNCTION__" -> {
        return Conversions.text(
            site.scope().path().substring(site.scope().path().lastIndexOf('.') + 1));
      }
      default -> {}
    }
    if (!site.meanings().firstUndeclared(site.scope(), name.text())) {
      return Term.INVALID;
    }
    var finding =
        Diagnostic.at(Modula2Code.UNDECLARED, name.span(), "`" + name.text() + "` is not declared");
    if (site.meanings().findings.errorCount() >= Diagnostics.MAX_KEPT) {
      return site.error(finding);
    }
    if (Arrays.stream(Standard.values())
        .anyMatch(standard -> standard.name().equals(name.text()))) {
      return site.error(finding.withHelp("import it from SYSTEM"));
    }
    var known = new ArrayList<>(site.scope().visibleNames());
    known.addAll(site.meanings().resolution.pervasive().keySet());
    return site.error(finding.withHelp(Suggestions.didYouMean(name.text(), known)));
  }

  private Meaning symbol(Symbol symbol, Span span) {
    Meaning meaning = site.meanings().of(symbol, span);
    if (meaning instanceof Meaning.OfType(DataType type)) {
      return new Meaning.OfType(site.visible(type));
    }
    if (!(meaning instanceof Meaning.OfValue(Term.Use(Variable variable, DataType type)))) {
      return meaning;
    }
    Procedure owner = variable.owner();
    if (owner != null && site.procedure() != null && owner != site.procedure()) {
      site.meanings().captured.computeIfAbsent(owner, _ -> new LinkedHashSet<>()).add(variable);
    }
    return of(new Term.Use(variable, site.visible(type)));
  }

  private Meaning select(Expression.Select select) {
    Meaning outer = meaning(select.of());
    Name name = select.name();
    if (outer instanceof Meaning.OfModule(Symbol.Namespace module)) {
      Symbol symbol = module.exports().get(name.text());
      return symbol != null
          ? symbol(symbol, select.span())
          : of(
              absent(
                  name, "module " + module.name() + " does not export", module.exports().keySet()));
    }
    if (!(outer instanceof Meaning.OfValue(Term record))) {
      return of(wrongKind(select.of(), outer, "a record or a module"));
    }
    if (!(record.type() instanceof DataType.RecordType type)) {
      return of(site.mismatch(select.of().span(), "a record", record.type()));
    }
    DataType.Field field = type.fields().get(name.text());
    return of(
        field != null
            ? field(record, field)
            : absent(name, type.name() + " has no field", type.fields().keySet()));
  }

  private Term absent(Name name, String complaint, Iterable<String> known) {
    return site.error(
        Modula2Code.UNDECLARED.at(
            name.span(),
            complaint + " `" + name.text() + "`",
            Suggestions.didYouMean(name.text(), known)));
  }

  private Term field(Term record, DataType.Field field) {
    DataType type = site.visible(field.type());
    Term known = Constructors.constantAt(record, field.offset(), type);
    return known != null ? known : new Term.Part(record, field.offset(), type);
  }

  private Term subscript(Expression.Subscript subscript) {
    Term array = value(subscript.of());
    Span span = subscript.index().span();
    if (Conversions.asText(array) instanceof Term.Text(String bytes, DataType.StringType _)) {
      // The terminator can be indexed too.
      var index =
          new DataType.Ordinal(
              "[0.." + bytes.length() + "]",
              DataType.Kind.WHOLE,
              site.types().word,
              BigInteger.ZERO,
              BigInteger.valueOf(bytes.length()),
              site.types().natural,
              false);
      array =
          new Term.Text(
              bytes,
              new DataType.Array("a string", index, site.types().character, bytes.length() + 1L));
    }
    if (array.type() instanceof DataType.OpenArray(DataType element)) {
      Term index = whole(subscript.index());
      return new Term.Element(
          array,
          index.isConstant()
              ? site.conversions().assigned(index, site.types().cardinal, span)
              : index,
          site.visible(element),
          span);
    }
    if (!(array.type() instanceof DataType.Array type)) {
      value(subscript.index());
      return site.mismatch(subscript.of().span(), "an array", array.type());
    }
    Term index = value(subscript.index(), type.index());
    DataType element = site.visible(type.element());
    if (index instanceof Term.Whole(BigInteger position, _)) {
      Term known =
          Constructors.constantAt(
              array, position.subtract(type.index().low()).longValue() * element.size(), element);
      if (known != null) {
        return known;
      }
    }
    // The index check takes the place of the conversion's range check.
    return new Term.Element(
        array,
        index instanceof Term.Convert convert && convert.span() == span ? convert.of() : index,
        element,
        span);
  }

  private Term dereference(Expression.Dereference dereference) {
    Term pointer = value(dereference.of());
    if (Conversions.is(pointer.type(), DataType.Kind.ADDRESS)) {
      return new Term.Target(
          pointer,
          site.types().get(site.meanings().options.iso() ? Standard.LOC : Standard.WORD),
          dereference.span());
    }
    if (pointer.type() instanceof DataType.Pointer type && type != site.types().nil) {
      return new Term.Target(pointer, site.visible(type.target().get()), dereference.span());
    }
    if (pointer.type() instanceof DataType.Opaque opaque) {
      return site.error(
          Modula2Code.MISMATCH,
          dereference.span(),
          opaque.name() + " is opaque outside module " + opaque.module().name());
    }
    return site.mismatch(dereference.of().span(), "a pointer", pointer.type());
  }
}
