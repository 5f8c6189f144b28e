package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.DataType;
import dev.opwright.readers.vadl.typing.Fields;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks every definition, used or not, and declares those that an extending file can use. */
final class Exports {
  private final Typer typer;
  private final Graph graph;
  private final Output output;

  /** For a format's field, the operand that it is first printed as. */
  private final Map<Ex.Name, String> operands = new HashMap<>();

  Exports(Typer typer, Collection<Instructions.Written> instructions, Output output) {
    this.typer = typer;
    this.graph = typer.graph;
    this.output = output;
    for (Instructions.Written written : instructions) {
      for (AssemblyForm.Hole hole :
          written.forms().stream().flatMap(it -> it.holes().stream()).toList()) {
        Fields.Field field =
            written.machine().format().fields().get(hole.bits().masks().firstKey());
        if (hole.bits().masks().size() == 1 && hole.bits().width() == field.type().width()) {
          operands.putIfAbsent(field.name(), hole.declared());
        }
      }
    }
  }

  void add(Symbol symbol) {
    Term.Name name = Output.name(symbol.def.name());
    Span span = name.span();
    typer.begin();
    switch (typer.valueOf(symbol, span)) {
      case Val.Whole(BigInteger value, _) when value.bitLength() <= 64 ->
          output.offer(
              new Declaration.Constant(name, new Term.Number(span, value, value.toString())));
      case Val.Vec(Wide bits, DataType type) when type.width() <= 64 ->
          output.offer(
              new Declaration.Constant(
                  name, new Term.Computed(span, bits.expr(), type.plain(), List.of())));
      case Val.OfType(DataType type) when symbol.def instanceof Def.Format ->
          format(name, Objects.requireNonNull(type.format()));
      case Val.OfType(DataType type) when type.width() > 0 && type.width() <= Type.MAX_WIDTH ->
          output.offer(new Declaration.Constant(name, new Term.Typed(span, type.plain())));
      case Val.Located place
          when symbol.def instanceof Def.Alias
              && place.location().part() instanceof Store.Part part
              && (part.index() == null || part.index() instanceof Expr.Const) ->
          output.offer(
              new Declaration.View(
                  name, null, Lowering.withoutFields(graph, span).place(part, span)));
      case Val.Declared _
          when symbol.def instanceof Def.Formula function && !function.relocation() -> {
        Declaration.Function written = function(symbol);
        if (written != null) {
          output.offer(written);
        }
      }
      case Val.Declared _ when symbol.def instanceof Def.Handler handler -> {
        List<Val> arguments = unknowns(symbol, handler.parameters());
        if (arguments != null) {
          typer.actions.handle(symbol, arguments, span);
        }
      }
      default -> {}
    }
  }

  private void format(Term.Name name, Fields format) {
    Frame frame =
        typer.withFields(
            Frame.of(format.home()), format, at -> unknown(at, format.fields().get(at).type()));
    Def.Format declared = format.declared();
    declared
        .accesses()
        .forEach(it -> typer.findings.attempt(() -> typer.evaluator.value(it.value(), frame)));
    declared
        .predicates()
        .forEach(it -> typer.findings.attempt(() -> typer.evaluator.condition(it.value(), frame)));
    for (Ex.Binding encoder : declared.encoders()) {
      DataType type = format.fields().get(format.indexOf(encoder.name().text())).type();
      typer.casts.fit(typer.evaluator.value(encoder.value(), frame), type, encoder.value().span());
    }
    var fields = new ArrayList<Declaration.FormatField>();
    for (Fields.Field field : format.fields()) {
      Span span = field.name().span();
      fields.add(
          new Declaration.FormatField(
              Output.name(field.name()),
              operands.get(field.name()) instanceof String operand
                  ? new Term.Name(span, operand)
                  : null,
              field.runs().stream()
                  .<Term>map(
                      run ->
                          new Term.Range(
                              span,
                              Output.number(span, run.low() + run.width() - 1),
                              Output.number(span, run.low())))
                  .toList()));
    }
    if (format.width() <= 64) {
      output.offer(
          new Declaration.Format(name, Output.unsigned(name.span(), format.width()), fields));
    }
  }

  /** Null unless it is a formula of values of at most 64 bits. */
  Declaration.@Nullable Function function(Symbol symbol) {
    var function = (Def.Formula) symbol.def;
    List<Val> arguments = unknowns(symbol, function.parameters());
    if (arguments == null
        || !(typer.evaluator.call(symbol, arguments, symbol.span())
            instanceof Val.Vec(Wide bits, DataType type))
        || type.width() > 64
        || !(graph.inline(bits.expr()) instanceof Expr formula)) {
      return null;
    }
    var parameters = new ArrayList<Declaration.Parameter>();
    for (Val argument : arguments) {
      DataType own = ((Val.Vec) argument).type();
      if (own.width() > 64) {
        return null;
      }
      var name = new Term.Name(symbol.span(), "%" + parameters.size());
      parameters.add(
          new Declaration.Parameter(name, new Term.Typed(name.span(), own.plain()), false));
    }
    List<Term> inputs = parameters.stream().<Term>map(Declaration.Parameter::name).toList();
    return new Declaration.Function(
        Output.name(function.name()),
        parameters,
        null,
        Output.returning(new Term.Computed(symbol.span(), formula, type.plain(), inputs)));
  }

  /** Null if a parameter's width is left to each call. */
  private @Nullable List<Val> unknowns(Symbol symbol, List<Def.Parameter> parameters) {
    var values = new ArrayList<Val>();
    for (Def.Parameter parameter : parameters) {
      DataType type = typer.type(parameter.type(), Frame.of(symbol.home));
      if (type.width() == 0) {
        return null;
      }
      values.add(new Val.Vec(unknown(values.size(), type), type));
    }
    return values;
  }

  private Wide unknown(int index, DataType type) {
    return Wide.of(graph, new Expr.Field(index, Math.min(64, type.width())))
        .resize(type.width(), true);
  }
}
