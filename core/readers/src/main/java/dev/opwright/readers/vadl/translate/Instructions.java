package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.EffectTrace;
import dev.opwright.readers.vadl.typing.Fields;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates machine instructions: one variant for each form of each. */
final class Instructions {
  /** An instruction and the ways to write it. */
  record Written(MachineInstruction machine, List<AssemblyForm> forms) {}

  private final Typer typer;
  private final Graph graph;
  private final Members members;
  private final Syntax syntax;
  private final RegisterNames registers;
  private final Output output;
  private final Map<Symbol, Written> written = new LinkedHashMap<>();

  /** For each format, how any of its instructions choose registers. */
  private final Map<Fields, Map<Expr, Val.Bank>> indexed = new HashMap<>();

  Instructions(
      Typer typer, Members members, Syntax syntax, RegisterNames registers, Output output) {
    this.typer = typer;
    this.graph = typer.graph;
    this.members = members;
    this.syntax = syntax;
    this.registers = registers;
    this.output = output;
  }

  Map<Symbol, Written> translate(int cellBits) {
    List<MachineInstruction> machines = machines(cellBits);
    if (typer.actions.reservations() > 0) {
      // A store that came before the first exclusive load must end a reservation too.
      machines = machines(cellBits);
    }
    for (MachineInstruction machine : machines) {
      machine
          .trace()
          .indexed()
          .forEach(
              indexed.computeIfAbsent(machine.format(), _ -> new LinkedHashMap<>())::putIfAbsent);
    }
    machines.forEach(machine -> typer.findings.attempt(() -> add(machine)));
    return written;
  }

  private List<MachineInstruction> machines(int cellBits) {
    var machines = new ArrayList<MachineInstruction>();
    for (Symbol symbol : members.of(Def.Instruction.class)) {
      typer.findings.attempt(
          () -> {
            Members.Attached encoding = members.encoding(symbol);
            machines.add(
                MachineInstruction.of(typer, symbol, encoding.item(), encoding.home(), cellBits));
          });
    }
    return machines;
  }

  private void add(MachineInstruction machine) {
    Symbol symbol = machine.symbol();
    Members.Attached assembly = members.assembly(symbol);
    EffectTrace printing = typer.begin();
    printing.withoutState(
        () ->
            typer.findings.skip(
                assembly.text().span(),
                "the state that assembly strings read, which counts as zero"));
    SymbolicString phrase = assembly.phrase(typer, symbol, machine.frame(typer, assembly.home()));
    var accessed = new LinkedHashSet<>(machine.trace().accessed());
    accessed.addAll(printing.accessed());
    List<AssemblyForm> forms =
        syntax.forms(phrase, assembly.text().span(), subject(machine, accessed));
    forms.forEach(form -> variant(machine, form).ifPresent(output.declarations::add));
    written.put(symbol, new Written(machine, forms));
  }

  private SyntaxOwner subject(MachineInstruction machine, Set<Ex.Name> accessed) {
    Fields format = machine.format();
    var predicates = new ArrayList<Expr>();
    for (Ex.Binding predicate : format.declared().predicates()) {
      if (format.access(predicate.name().text()) instanceof Ex.Binding access
          && accessed.contains(access.name())) {
        predicates.add(
            typer
                .evaluator
                .condition(predicate.value(), machine.frame(typer, format.home()))
                .expr());
      }
    }
    List<Expr> values = Lowering.values(machine.trace().effects());
    FieldBits extended = signExtended(values);
    values.addAll(predicates);
    machine.conditions().forEach(it -> values.add(it.holds()));
    return new SyntaxOwner(
        machine.symbol().span(),
        format.declared().name().text(),
        format.fields().stream().map(it -> new SyntaxOwner.Input(it.name(), it.type())).toList(),
        FieldBits.of(graph, values),
        digits ->
            !digits.signed()
                && (registers.fillsRegister(digits.value().width())
                    || (digits.radix() == 10
                        && FieldBits.of(graph, List.of(digits.value())).meets(extended))),
        index -> fileOf(machine, index),
        machine.targets(graph),
        format.declared().accesses().stream()
            .filter(it -> machine.trace().accessed().contains(it.name()))
            .map(it -> machine.access(typer, it))
            .toList(),
        predicates,
        (shown, bits) -> encoder(machine, shown, bits));
  }

  private Val.@Nullable Bank fileOf(MachineInstruction machine, Expr index) {
    Val.Bank own = SyntaxOwner.fileOf(graph, index, machine.trace().indexed());
    boolean used =
        FieldBits.of(graph, Lowering.values(machine.trace().effects()))
            .meets(FieldBits.of(graph, List.of(index)));
    return own != null || used ? own : indexed.getOrDefault(machine.format(), Map.of()).get(index);
  }

  private FieldBits signExtended(List<Expr> values) {
    var found = new ArrayList<Expr>();
    var pending = new ArrayDeque<>(values);
    graph.needed(values).forEach(local -> pending.addAll(graph.node(local).inputs()));
    while (pending.poll() instanceof Expr expr) {
      if (expr instanceof Expr.Extend(Expr of, _, boolean signed)
          && signed
          && !graph.readsState(of)) {
        found.add(of);
      }
      pending.addAll(expr.children());
    }
    return FieldBits.of(graph, found);
  }

  /**
   * Null unless the number is an access function's value, and each of its fields has an encoder.
   */
  private @Nullable Expr encoder(MachineInstruction machine, Expr shown, FieldBits bits) {
    Def.Format format = machine.format().declared();
    for (Ex.Binding access :
        format.encoders().isEmpty() ? List.<Ex.Binding>of() : format.accesses()) {
      Val.Vec value = machine.access(typer, access);
      if (value.type().width() == shown.width() && value.bits().expr().equals(shown)) {
        var input = new Val.Vec(Wide.of(graph, new Expr.Field(0, shown.width())), value.type());
        var fields = new HashMap<Integer, Expr>();
        for (int field : bits.masks().keySet()) {
          fields.computeIfAbsent(
              field, _ -> machine.encode(typer, field, Map.of(access.name().text(), input)));
        }
        if (fields.size() == bits.masks().size()) {
          return graph.inline(bits.pack(field -> Objects.requireNonNull(fields.get(field))));
        }
      }
    }
    return null;
  }

  /** Empty if the form's conditions never hold. */
  private Optional<Declaration> variant(MachineInstruction machine, AssemblyForm form) {
    Span span = machine.symbol().span();
    FieldOrigins placement = form.placement();
    machine
        .fixed()
        .forEach(
            (field, value) ->
                placement.fix(FieldBits.of(field, Type.mask(machine.field(field).width())), value));
    List<Term> holes =
        form.holes().stream()
            .<Term>map(
                it ->
                    new Term.Member(
                        span, new Term.Name(span, it.name()), new Term.Name(span, "bits")))
            .toList();
    var all = new ArrayList<>(machine.conditions());
    form.conditions().forEach(it -> all.add(new MachineInstruction.Condition(span, it)));
    var conditions = new ArrayList<Term>();
    for (MachineInstruction.Condition condition : all) {
      Expr holds =
          Formulas.substitute(
              Lowering.formula(graph, condition.holds(), condition.span()), placement::field);
      if (Exprs.is(holds, 0)) {
        return Optional.empty();
      }
      if (!Exprs.is(holds, 1)) {
        conditions.add(new Term.Computed(condition.span(), holds, Type.BIT, holes));
      }
    }
    Span code = ((Def.Instruction) machine.symbol().def).body().span();
    Statement.Block body =
        new Lowering(graph, code, placement::field, holes).behaviour(machine.trace().effects());
    return Optional.of(
        new Declaration.Variant(
            new Declaration.Marks(false, false, Map.of(), ""),
            List.of(form.template(span)),
            List.of(placement.word(machine.format(), holes, span)),
            conditions,
            new Declaration.Effect(null, body, null, null)));
  }
}
