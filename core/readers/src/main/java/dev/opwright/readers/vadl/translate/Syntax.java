package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Typer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives how an instruction is written from how it is printed. */
final class Syntax {
  /** A shape that hides bits becomes one form for each of their values, if they are this few. */
  private static final int MAX_IMPLIED = 16;

  private final Graph graph;
  private final Findings findings;
  private final PrintTokens words;
  private final Operands operands;
  private final Output output;

  Syntax(Typer typer, Operands operands, Output output) {
    this.graph = typer.graph;
    this.findings = typer.findings;
    this.words = new PrintTokens(graph);
    this.operands = operands;
    this.output = output;
  }

  List<AssemblyForm> forms(SymbolicString phrase, Span place, SyntaxOwner subject) {
    var forms = new ArrayList<AssemblyForm>();
    List<PrintTokens.Branch> branches = words.branches(phrase, place);
    for (PrintTokens.Branch branch : branches) {
      List<SymbolicString> groups = words.grouped(separated(branch.atoms(), place), place);
      FieldBits shown =
          bitsOf(groups.stream().flatMap(it -> PrintTokens.values(it).stream()).toList());
      Map<Boolean, List<Expr>> visible =
          branch.conditions().stream()
              .collect(Collectors.partitioningBy(it -> bitsOf(List.of(it)).meets(shown)));
      var conditions = new ArrayList<>(visible.getOrDefault(true, List.of()));
      if (branches.size() == 2) {
        // The other form is then the narrower, and this one may spell its value out as well.
        conditions.removeIf(
            it ->
                it instanceof Expr.Binary(var op, Expr.Field _, Expr.Const _, _)
                    && op == BinaryOp.NOT_EQUAL);
      }
      List<Expr> hidden = visible.getOrDefault(false, List.of());
      List<Map<FieldBits, Long>> implied = implied(hidden);
      if (implied == null) {
        conditions.addAll(hidden);
      }
      for (Map<FieldBits, Long> pins :
          implied != null ? implied : List.of(Map.<FieldBits, Long>of())) {
        FieldBits known = pins.keySet().stream().reduce(shown, FieldBits::plus);
        FieldBits missing = subject.used().plus(bitsOf(conditions)).minus(known);
        forms.add(
            form(withMissing(groups, missing, place, subject), conditions, pins, place, subject));
      }
    }
    return forms;
  }

  /** No parser could tell where a register's name ends if another operand touches it. */
  private List<SymbolicString> separated(List<SymbolicString> atoms, Span place) {
    var all = new ArrayList<SymbolicString>();
    for (SymbolicString atom : atoms) {
      if (!all.isEmpty()
          && all.getLast() instanceof SymbolicString.RegisterName
          && (atom instanceof SymbolicString.Digits
              || atom instanceof SymbolicString.RegisterName)) {
        all.add(new SymbolicString.Literal(", "));
        findings.add(
            IsaCode.UNSHOWN_OPERAND.at(
                place,
                "this prints nothing between two operands, so a comma is written there",
                "print \", \" between them"));
      }
      if (!atom.equals(new SymbolicString.Literal(""))) {
        all.add(atom);
      }
    }
    return all;
  }

  private FieldBits bitsOf(List<Expr> values) {
    return FieldBits.of(graph, values);
  }

  /** The values of their bits for which some conditions hold; null if there are many. */
  private @Nullable List<Map<FieldBits, Long>> implied(List<Expr> conditions) {
    if (conditions.isEmpty()) {
      return List.of(Map.of());
    }
    FieldBits bits = bitsOf(conditions);
    Expr all = conditions.stream().reduce((a, b) -> graph.bounded(Exprs.and(a, b))).orElseThrow();
    if (all instanceof Expr.Binary(var op, Expr.Field _, Expr.Const value, _)
        && op == BinaryOp.EQUAL) {
      return List.of(Map.of(bits, value.value()));
    }
    if (bits.width() > PrintTokens.MAX_BITS || graph.readsState(all) || graph.usesAddress(all)) {
      return null;
    }
    LongUnaryOperator holds = graph.evaluator(bits.overPacked(graph, all));
    List<Map<FieldBits, Long>> found =
        LongStream.range(0, 1L << bits.width())
            .filter(value -> holds.applyAsLong(value) != 0)
            .limit(MAX_IMPLIED + 1)
            .mapToObj(value -> Map.of(bits, value))
            .toList();
    return found.size() > MAX_IMPLIED ? null : found;
  }

  /** Text that leaves out bits that matter could not be assembled, so they become last operands. */
  private List<SymbolicString> withMissing(
      List<SymbolicString> groups, FieldBits missing, Span place, SyntaxOwner subject) {
    var all = new ArrayList<>(groups);
    for (var field : missing.masks().entrySet()) {
      Expr value = FieldBits.of(field.getKey(), field.getValue()).pack(subject::input);
      String before = ((SymbolicString.Literal) all.removeLast()).text().stripTrailing();
      all.add(
          new SymbolicString.Literal(
              before + (all.isEmpty() && !before.strip().contains(" ") ? " " : ", ")));
      all.add(
          subject.files().apply(value) != null
              ? new SymbolicString.RegisterName(place, value)
              : new SymbolicString.Digits(place, value, false, 10));
      all.add(new SymbolicString.Literal(""));
      String name = subject.inputs().get(field.getKey()).name().text();
      findings.add(
          IsaCode.UNSHOWN_OPERAND.at(
              place,
              "this does not print all of `"
                  + name
                  + "`, which is therefore written as a last operand",
              "print it, or give it a fixed value"));
    }
    return all;
  }

  private AssemblyForm form(
      List<SymbolicString> groups,
      List<Expr> conditions,
      Map<FieldBits, Long> pins,
      Span place,
      SyntaxOwner subject) {
    var texts = new ArrayList<>(List.of(""));
    var places = new ArrayList<Integer>();
    var holes = new ArrayList<AssemblyForm.Hole>();
    var predicates = new ArrayList<>(subject.predicates());
    for (SymbolicString group : groups) {
      FieldBits bits = bitsOf(PrintTokens.values(group));
      if (bits.isEmpty()) {
        texts.add(
            texts.removeLast()
                + (group instanceof SymbolicString.Literal(String text)
                    ? text
                    : operands.constant(group, subject)));
        continue;
      }
      List<Expr> own =
          subject.predicates().stream()
              .filter(it -> bitsOf(List.of(it)).minus(bits).isEmpty())
              .toList();
      predicates.removeAll(own);
      Expr condition = own.stream().reduce(Exprs.TRUE, (a, b) -> graph.bounded(Exprs.and(a, b)));
      places.add(numberOf(operands.hole(group, bits, subject, condition), holes, place));
      texts.add("");
    }
    texts.set(0, texts.getFirst().stripLeading());
    texts.add(texts.removeLast().stripTrailing());
    String text = String.join("", texts);
    if ((text.isEmpty() && holes.isEmpty()) || text.chars().anyMatch(c -> c < ' ' && c != '\t')) {
      throw IsaCode.MISUSE.refusal(
          place, "this is not one line of assembly", "print the mnemonic and the operands");
    }
    return new AssemblyForm(
        texts,
        places,
        holes,
        Stream.concat(conditions.stream(), predicates.stream()).toList(),
        pins);
  }

  /** Adds a hole unless it is there already. */
  private int numberOf(AssemblyForm.Hole hole, List<AssemblyForm.Hole> holes, Span place) {
    var taken = new HashSet<String>();
    for (int at = 0; at < holes.size(); at++) {
      AssemblyForm.Hole earlier = holes.get(at);
      if (earlier.bits().equals(hole.bits()) && earlier.declared().equals(hole.declared())) {
        return at;
      }
      if (earlier.bits().meets(hole.bits())) {
        throw Findings.unsupported(
            place, "printing `" + hole.name() + "` in two different ways", "print it once");
      }
      taken.add(earlier.name());
    }
    // It must not hide a register from the behaviour.
    String name = hole.name();
    while (taken.contains(name) || output.has(name)) {
      name += "_";
    }
    holes.add(new AssemblyForm.Hole(name, hole.bits(), hole.operand(), hole.declared()));
    return holes.size() - 1;
  }
}
