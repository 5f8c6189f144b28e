package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.typing.DataType;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one pseudo-instruction. An alias is text, so there is one for each form of the
 * instructions in it, and for each value of an operand from which a register's name is computed.
 */
final class Aliases {
  private static final int MAX_ALIASES = 1024;

  private final Graph graph;
  private final Span span;
  private final AssemblyForm form;
  private final List<PseudoLine> lines;
  private final List<Declaration> aliases = new ArrayList<>();

  /** Each hole's bits, from what the alias is given: a number as written, or the bits of a name. */
  private final List<Expr> holeBits = new ArrayList<>();

  private final List<MachineInstruction.Condition> always = new ArrayList<>();

  private Aliases(Graph graph, Span span, AssemblyForm form, List<PseudoLine> lines) {
    this.graph = graph;
    this.span = span;
    this.form = form;
    this.lines = lines;
  }

  static List<Declaration> of(Symbol symbol, Translator all) {
    Typer typer = all.typer;
    var pseudo = (Def.Pseudo) symbol.def;
    var inputs = new ArrayList<SyntaxOwner.Input>();
    var values = new ArrayList<Val>();
    for (Def.Parameter parameter : pseudo.parameters()) {
      DataType type = typer.sizedType(parameter.type(), Frame.of(symbol.home));
      if (type.width() > 64) {
        throw Findings.unsupported(
            parameter.type().span(), "an operand of over 64 bits", "split it");
      }
      values.add(
          new Val.Vec(Wide.of(typer.graph, new Expr.Field(inputs.size(), type.width())), type));
      inputs.add(new SyntaxOwner.Input(parameter.name(), type));
    }
    Frame frame = typer.evaluator.parameters(symbol, pseudo.parameters(), values, symbol.span());
    Members.Attached assembly = all.members.assembly(symbol);
    List<PseudoLine> lines = Pseudos.lines(typer, all.written, all.code, pseudo.body(), frame);
    SymbolicString phrase = assembly.phrase(typer, symbol, frame);
    var aliases = new ArrayList<Declaration>();
    for (AssemblyForm form :
        all.syntax.forms(phrase, assembly.text().span(), subject(symbol, inputs, lines, all))) {
      aliases.addAll(new Aliases(typer.graph, symbol.span(), form, lines).all());
    }
    return aliases;
  }

  private static SyntaxOwner subject(
      Symbol symbol, List<SyntaxOwner.Input> inputs, List<PseudoLine> lines, Translator all) {
    Graph graph = all.typer.graph;
    var used = new ArrayList<Expr>();
    var targets = new ArrayList<Expr>();
    var indexed = new LinkedHashMap<Expr, Val.Bank>();
    for (PseudoLine line : lines) {
      used.addAll(line.fields().values());
      used.addAll(line.accesses().values());
      for (Expr target : line.target().machine().targets(graph)) {
        if (line.knows(FieldBits.of(graph, List.of(target)))) {
          targets.add(line.given(graph, target));
        }
      }
      line.target()
          .machine()
          .trace()
          .indexed()
          .forEach(
              (index, bank) -> {
                if (!graph.readsState(index) && line.knows(FieldBits.of(graph, List.of(index)))) {
                  indexed.putIfAbsent(line.given(graph, index), bank);
                }
              });
    }
    return new SyntaxOwner(
        symbol.span(),
        symbol.name(),
        inputs,
        FieldBits.of(graph, used),
        digits -> digits.signed() ? digits.radix() == 16 : digits.value().width() >= 8,
        index -> SyntaxOwner.fileOf(graph, index, indexed),
        targets,
        null,
        List.of(),
        (_, _) -> null);
  }

  private List<Declaration> all() {
    for (AssemblyForm.Hole hole : form.holes()) {
      OperandSyntax.Numeric number = hole.operand().number();
      var input =
          new Expr.Field(
              holeBits.size(), number == null ? hole.operand().width() : number.type().width());
      Map<Integer, Expr> undone =
          number == null ? Map.of(0, input) : Inversion.of(number.shown(), input);
      if (undone == null
          || !undone.containsKey(0)
          || (number != null && !hole.operand().names().isEmpty())) {
        throw Findings.unsupported(
            span,
            "printing `" + hole.name() + "` in this way, in a pseudo-instruction,",
            "print the parameter itself");
      }
      holeBits.add(undone.get(0));
      if (number != null && !(number.shown() instanceof Expr.Field)) {
        always.add(
            new MachineInstruction.Condition(
                span, Exprs.equal(Formulas.withField(number.shown(), holeBits.getLast()), input)));
      }
    }
    form.conditions()
        .forEach(
            it -> always.add(new MachineInstruction.Condition(span, overInputs(it, Map.of()))));
    choose(List.of());
    return aliases;
  }

  /** Goes through the forms of the lines after those that are chosen. */
  private void choose(List<AssemblyForm> chosen) {
    graph.spend(10L + chosen.size());
    if (chosen.size() == lines.size()) {
      write(chosen, Map.of());
      return;
    }
    PseudoLine line = lines.get(chosen.size());
    for (AssemblyForm next : line.target().forms()) {
      if (conditions(line, next).stream().noneMatch(it -> Exprs.is(it, 0))) {
        choose(Stream.concat(chosen.stream(), Stream.of(next)).toList());
      }
    }
  }

  /** When a line has a form, and its fields give the values that it asks of access functions. */
  private List<Expr> conditions(PseudoLine line, AssemblyForm target) {
    var conditions = new ArrayList<Expr>();
    if (line.target().forms().size() > 1) {
      target.conditions().forEach(it -> conditions.add(line.given(graph, it)));
      target
          .pins()
          .forEach(
              (bits, value) ->
                  conditions.add(
                      Exprs.equal(bits.pack(line::field), Exprs.constant(bits.width(), value))));
    }
    line.accesses()
        .forEach(
            (access, value) -> {
              if (!(access instanceof Expr.Field)
                  && target.holes().stream().noneMatch(it -> shows(it, access))) {
                conditions.add(Exprs.equal(line.given(graph, access), value));
              }
            });
    return conditions;
  }

  private boolean shows(AssemblyForm.Hole hole, Expr access) {
    return hole.operand().number() instanceof OperandSyntax.Numeric number
        && hole.bits().equals(FieldBits.of(graph, List.of(access)))
        && number.shown().equals(graph.inline(hole.bits().overPacked(graph, access)));
  }

  /**
   * A formula of the parameters as one of the alias's inputs, some of which are {@code settled}.
   */
  private Expr overInputs(Expr value, Map<Integer, Long> settled) {
    Expr overHoles =
        Formulas.substitute(Lowering.formula(graph, value, span), form.placement()::field);
    return Formulas.substitute(
        overHoles,
        leaf ->
            leaf instanceof Expr.Field(int hole, int width)
                ? settled.get(hole) instanceof Long bits
                    ? Exprs.constant(width, bits)
                    : holeBits.get(hole)
                : leaf);
  }

  private void write(List<AssemblyForm> chosen, Map<Integer, Long> settled) {
    graph.spend(100L * lines.size());
    var conditions = new ArrayList<>(always);
    settled.forEach(
        (hole, bits) ->
            conditions.add(
                new MachineInstruction.Condition(
                    span,
                    Exprs.equal(
                        holeBits.get(hole), Exprs.constant(holeBits.get(hole).width(), bits)))));
    var texts = new ArrayList<Template>();
    for (PseudoLine line : lines) {
      AssemblyForm target = chosen.get(texts.size());
      conditions(line, target)
          .forEach(
              it ->
                  conditions.add(
                      new MachineInstruction.Condition(line.span(), overInputs(it, settled))));
      var parts = new ArrayList<Template.Part>();
      for (AssemblyForm.Hole hole : target.holes()) {
        Template.Part part =
            hole.operand().number() instanceof OperandSyntax.Numeric number
                ? number(line, hole, number, settled)
                : name(line, hole, settled);
        if (part == null) {
          settleOneMore(
              chosen, settled, overInputs(hole.bits().pack(line::field), settled), line.span());
          return;
        }
        parts.add(part);
      }
      texts.add(target.filled(line.span(), parts::get));
    }
    if (aliases.size() == MAX_ALIASES) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span,
          "this is written in over " + MAX_ALIASES + " ways",
          "pass its registers on unchanged");
    }
    aliases.add(
        new Declaration.Alias(
            List.of(form.template(span)),
            conditions.stream()
                .filter(it -> !Exprs.is(it.holds(), 1))
                .map(it -> computed(it.span(), it.holds(), Type.BIT))
                .toList(),
            List.of(),
            texts));
  }

  private void settleOneMore(
      List<AssemblyForm> chosen, Map<Integer, Long> settled, Expr bits, Span place) {
    FieldBits needed = FieldBits.of(graph, List.of(bits));
    if (needed.isEmpty()) {
      if (settled.isEmpty()) {
        throw IsaCode.MISUSE.refusal(
            place,
            "an operand of this instruction has no way to be written",
            "give it another value");
      }
      return;
    }
    int hole = needed.masks().firstKey();
    int width = form.holes().get(hole).operand().width();
    if (width > 8) {
      throw Findings.unsupported(
          place, "computing a name from over 8 bits", "pass a register on unchanged");
    }
    for (long value = 0; value < 1 << width; value++) {
      var more = new HashMap<>(settled);
      more.put(hole, value);
      write(chosen, more);
    }
  }

  private Template.Part number(
      PseudoLine line,
      AssemblyForm.Hole hole,
      OperandSyntax.Numeric number,
      Map<Integer, Long> settled) {
    Expr value =
        line.accesses().entrySet().stream()
            .filter(it -> shows(hole, it.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseGet(
                () ->
                    line.given(
                        graph,
                        Formulas.withField(
                            number.shown(),
                            hole.bits().pack(field -> line.target().machine().field(field)))));
    return new Template.Hole(
        computed(line.span(), overInputs(value, settled), number.type()), null, "");
  }

  /** Null unless it is a constant, or one of the alias's own names. */
  private Template.@Nullable Part name(
      PseudoLine line, AssemblyForm.Hole hole, Map<Integer, Long> settled) {
    Expr bits = overInputs(hole.bits().pack(line::field), settled);
    if (bits instanceof Expr.Const known) {
      String name = hole.operand().names().getFirst().get(known.value());
      return name == null ? null : new Template.Literal(name);
    }
    if (bits instanceof Expr.Field input
        && form.holes().get(input.slot()) instanceof AssemblyForm.Hole own
        && own.operand().number() == null
        && own.operand().names().getFirst().entrySet().stream()
            .allMatch(it -> hole.operand().accepts(it.getKey(), it.getValue()))) {
      return new Template.Hole(new Term.Name(line.span(), own.name()), null, "");
    }
    return null;
  }

  private Term computed(Span place, Expr formula, Type type) {
    return new Term.Computed(
        place,
        formula,
        type,
        form.holes().stream().<Term>map(it -> new Term.Name(place, it.name())).toList());
  }
}
