package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Annotations;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.parse.Stat;
import dev.opwright.readers.vadl.typing.EffectTrace;
import dev.opwright.readers.vadl.typing.Evaluator;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Namespace;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Typer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Translates the sections that make up one processor. */
public final class Translator {
  final Typer typer;
  final Members members;
  final Syntax syntax;
  final StateOutput.Code code;
  final Map<Symbol, Instructions.Written> written;

  private final ProcessorParts selected;
  private final Findings findings;
  private final Output output = new Output();
  private final Span span;

  private Translator(ProcessorParts selected, Findings findings) {
    this.selected = selected;
    this.findings = findings;
    this.span = selected.isa().span();
    this.typer = new Typer(selected.isa(), findings);
    this.members = new Members(ProcessorParts.namesOf(selected.isa()), findings);
    var registers = new RegisterNames();
    for (Symbol symbol : symbols()) {
      if (Members.isState(symbol) || symbol.def instanceof Def.Alias) {
        findings.attempt(() -> registers.add(symbol, typer.valueOf(symbol, symbol.span())));
      }
    }
    this.code = StateOutput.memories(typer, members, output);
    StateOutput.registers(typer, code, output);
    this.syntax = new Syntax(typer, new Operands(typer.graph, registers, output), output);
    this.written =
        new Instructions(typer, members, syntax, registers, output).translate(code.cellBits());
  }

  /** The result is only sound if there are no errors. */
  public static DescriptionFile run(ProcessorParts selected, Findings findings) {
    return new Translator(selected, findings).rest();
  }

  /** The instruction set's definitions, and then those of the other sections and of their files. */
  private Set<Symbol> symbols() {
    var all = new LinkedHashSet<>(members.all());
    selected.sections().forEach(section -> all.addAll(section.symbols()));
    selected.sections().forEach(section -> all.addAll(section.file().symbols()));
    return all;
  }

  private DescriptionFile rest() {
    for (Symbol pseudo : members.of(Def.Pseudo.class)) {
      withoutLinker(pseudo, () -> output.declarations.addAll(Aliases.of(pseudo, this)));
    }
    var exports = new Exports(typer, written.values(), output);
    typer.evaluator.relocateAt(new Expr.Address(code.addressBits(), false));
    for (Symbol symbol : symbols()) {
      withoutLinker(symbol, () -> exports.add(symbol));
      if (symbol.def instanceof Def.Formula function && function.relocation()) {
        withoutLinker(
            symbol, () -> modifier(new Ex.Quoted(symbol.span(), symbol.name()), symbol, exports));
      }
    }
    unit();
    assembly(exports);
    if (selected.abi() instanceof Symbol abi) {
      output.declarations.add(AbiOutput.of(typer, abi));
    }
    var places = new LinkedHashSet<>(selected.sections());
    selected.sections().forEach(section -> places.add(section.file()));
    places.add(selected.file());
    places.forEach(
        place -> place.items.forEach(item -> findings.attempt(() -> other(item, place))));
    StateOutput.registers(typer, code, output);
    return new DescriptionFile(
        Output.name(selected.isa().def.name()), List.of(), output.declarations, Set.of());
  }

  /** Programs are assembled whole, so there is no global offset table. */
  private void withoutLinker(Symbol symbol, Runnable work) {
    try {
      findings.attempt(work);
    } catch (Evaluator.NeedsOffsetTable _) {
      findings.skip(symbol.span(), "`" + symbol.name() + "`, which needs a global offset table");
    }
  }

  private void modifier(Ex.Quoted name, Symbol relocation, Exports exports) {
    Declaration.Function function = exports.function(relocation);
    if (function == null || function.parameters().size() != 1) {
      throw Findings.unsupported(
          relocation.span(),
          "a relocation that is no formula of one value of at most 64 bits",
          "give it one parameter");
    }
    Term value =
        Objects.requireNonNull(
            ((Statement.Return) function.body().statements().getFirst()).value());
    // An assembly description's name for a relocation may be the relocation's own.
    output.declarations.removeIf(
        it ->
            it instanceof Declaration.Modifier(var other, _, _, _)
                && other.text().equals("%" + name.text()));
    output.declarations.add(
        new Declaration.Modifier(
            new Term.Text(name.span(), "%" + name.text()),
            function.parameters().getFirst(),
            null,
            value));
  }

  /** The unit is the longest word of which every instruction is a whole number. */
  private void unit() {
    int bits =
        written.values().stream()
            .map(it -> BigInteger.valueOf(it.machine().format().width()))
            .reduce(BigInteger.ZERO, BigInteger::gcd)
            .intValue();
    if (bits > 0 && bits <= 64 && bits % code.cellBits() == 0) {
      output.declarations.add(new Declaration.Unit(Output.unsigned(span, bits)));
    }
  }

  private void assembly(Exports exports) {
    boolean usesHash =
        written.values().stream()
            .flatMap(it -> it.forms().stream())
            .flatMap(it -> it.texts().stream())
            .anyMatch(it -> it.contains("#"));
    var entries =
        new ArrayList<>(
            List.of(text(span, "dialect", "gnu"), text(span, "comments", usesHash ? "//" : "#")));
    if (selected.assembly() instanceof Symbol description) {
      for (Def.Annotation note : description.annotations) {
        if (note.name().startsWith("comment")
            && note.value() instanceof Ex.Quoted mark
            && !mark.text().isBlank()) {
          entries.set(1, text(mark.span(), "comments", mark.text()));
        }
      }
      Namespace names = ProcessorParts.namesOf(description);
      for (Def.Item item : names.items) {
        if (item.def() instanceof Def.Mapping mapping) {
          withoutLinker(description, () -> map(mapping, names, entries, exports));
        }
      }
    }
    output.declarations.add(new Declaration.Section(new Term.Name(span, "assembly"), entries));
  }

  private void map(
      Def.Mapping mapping, Namespace names, List<Declaration.Entry> entries, Exports exports) {
    Span place = mapping.text().span();
    String target = mapping.target().text();
    if (mapping.modifier()) {
      Symbol relocation = names.find(mapping.target().path());
      if (relocation == null || !(relocation.def instanceof Def.Formula)) {
        throw names.unknown(mapping.target(), "relocation", List.of());
      }
      if (!relocation.has("global offset")) {
        modifier(mapping.text(), relocation, exports);
      }
    } else if (mapping.text().text().equals(".word") && target.matches("BYTE[248]")) {
      entries.add(
          Output.entry(place, "word", List.of(Output.number(place, target.charAt(4) - '0'))));
    } else {
      findings.skip(place, "names for directives, other than `.word`");
    }
  }

  private static Declaration.Entry text(Span place, String key, String value) {
    return Output.entry(place, key, List.of(new Term.Text(place, value)));
  }

  private void other(Def.Item item, Namespace home) {
    if (item.def() instanceof Def.Skipped part) {
      findings.skip(part.span(), part.what());
      return;
    }
    Annotations.check(item, findings::add);
    for (Def.Annotation note : item.annotations()) {
      if (Annotations.isPassedOver(note)) {
        findings.skip(
            note.span(),
            "the annotation `" + note.name().replaceFirst("^operation .*", "operation") + "`");
      }
    }
    if (item.def() instanceof Def.Reset(Stat body)) {
      EffectTrace trace = typer.begin();
      typer.actions.run(body, Frame.of(home));
      Statement.Block block =
          Lowering.withoutFields(typer.graph, body.span()).behaviour(trace.effects());
      output.declarations.removeIf(Declaration.Hook.class::isInstance);
      output.declarations.add(new Declaration.Hook(new Term.Name(body.span(), "reset"), block));
    }
  }
}
