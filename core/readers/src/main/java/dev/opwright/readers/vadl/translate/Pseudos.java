package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.parse.Stat;
import dev.opwright.readers.vadl.typing.Fields;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out which instructions a pseudo-instruction stands for, and with which fields. */
final class Pseudos {
  private static final int MAX_LINES = 256;

  private final Typer typer;
  private final Graph graph;
  private final Map<Symbol, Instructions.Written> written;

  private final int addressBits;
  private final List<PseudoLine> lines = new ArrayList<>();
  private int offset;

  /** The offset of the last instruction so far that reads the counter. */
  private int anchor;

  private Pseudos(Typer typer, Map<Symbol, Instructions.Written> written, StateOutput.Code code) {
    this.typer = typer;
    this.graph = typer.graph;
    this.written = written;

    this.addressBits = code.addressBits();
  }

  static List<PseudoLine> lines(
      Typer typer,
      Map<Symbol, Instructions.Written> written,
      StateOutput.Code code,
      Stat body,
      Frame frame) {
    var pseudos = new Pseudos(typer, written, code);
    pseudos.run(body, frame);
    return pseudos.lines;
  }

  private void run(Stat statement, Frame frame) {
    typer.budget.nested(
        statement.span(),
        () -> {
          switch (statement) {
            case Stat.Block it -> it.statements().forEach(inner -> run(inner, frame));
            case Stat.Let it -> run(it.body(), typer.evaluator.bind(it.names(), it.value(), frame));
            case Stat.Emit it -> emit(it, frame);
            default ->
                throw Findings.unsupported(
                    statement.span(),
                    "this statement in a pseudo-instruction",
                    "list instructions only");
          }
          return lines;
        });
  }

  private void emit(Stat.Emit call, Frame frame) {
    Symbol symbol = frame.home().find(call.instruction().path());
    if (symbol != null && symbol.def instanceof Def.Pseudo inner) {
      var values = new ArrayList<Val>();
      for (Def.Parameter parameter : inner.parameters()) {
        String name = parameter.name().text();
        Ex.Binding given =
            call.fields().stream()
                .filter(it -> it.name().text().equals(name))
                .findFirst()
                .orElseThrow(
                    () ->
                        IsaCode.MISSING.refusal(
                            call.span(), "this gives no value for `" + name + "`", "add one"));
        values.add(typer.evaluator.value(given.value(), frame));
      }
      run(
          inner.body(),
          typer.evaluator.parameters(symbol, inner.parameters(), values, call.span()));
      return;
    }
    Instructions.Written target = written.get(symbol);
    if (target == null) {
      throw symbol != null && symbol.def instanceof Def.Instruction && typer.findings.hasErrors()
          ? new Findings.AlreadyReported()
          : frame.home().unknown(call.instruction(), "instruction", List.of());
    }
    if (lines.size() == MAX_LINES) {
      throw IsaCode.TOO_COMPLEX.refusal(
          call.span(),
          "a pseudo-instruction has at most " + MAX_LINES + " instructions",
          "shorten it");
    }
    if (Lowering.values(target.machine().trace().effects()).stream()
        .anyMatch(graph::usesOwnAddress)) {
      anchor = offset;
    }
    typer.evaluator.relocateAt(
        Exprs.binary(
            BinaryOp.ADD,
            new Expr.Address(addressBits, false),
            Exprs.constant(addressBits, anchor)));

    var line = new PseudoLine(call.span(), target, offset, new HashMap<>(), new LinkedHashMap<>());
    fill(line, call, frame);
    lines.add(line);
    offset += target.machine().cells();
  }

  private void fill(PseudoLine line, Stat.Emit call, Frame frame) {
    MachineInstruction machine = line.target().machine();
    Fields format = machine.format();
    var accesses = new HashMap<String, Val>();
    for (Ex.Binding given : call.fields()) {
      Span span = given.value().span();
      Val value = typer.evaluator.value(given.value(), frame);
      int field = format.indexOf(given.name().text());
      if (field >= 0) {
        Expr bits = pure(typer.casts.bits(value, format.fields().get(field).type(), span), span);
        if (line.fields().put(field, bits) != null
            || (machine.fixed().containsKey(field) && !machine.field(field).equals(bits))) {
          throw IsaCode.DUPLICATE.refusal(
              given.name().span(),
              "`" + given.name().text() + "` has a value already",
              "remove this one");
        }
      } else if (format.access(given.name().text()) instanceof Ex.Binding access) {
        Val.Vec own = machine.access(typer, access);
        Wide wanted = typer.casts.bits(value, own.type(), span);
        accesses.put(access.name().text(), new Val.Vec(wanted, own.type()));
        line.accesses().put(pure(own.bits(), span), pure(wanted, span));
      } else {
        throw format.lacks(given.name());
      }
    }
    for (int field = 0; field < format.fields().size() && !accesses.isEmpty(); field++) {
      line.fields().computeIfAbsent(field, it -> machine.encode(typer, it, accesses));
    }
    line.accesses().forEach((formula, value) -> derive(line, formula, value));
  }

  private void derive(PseudoLine line, Expr access, Expr value) {
    // The address in an access function is that of its instruction, and the value has none of its
    // own.
    Expr placed =
        graph.inline(
            graph.substitute(
                access, leaf -> leaf instanceof Expr.Address ? line.given(graph, leaf) : leaf));
    Map<Integer, Expr> fields = placed == null ? null : Inversion.of(placed, value);
    if (fields != null) {
      fields.forEach((field, bits) -> line.fields().putIfAbsent(field, graph.bounded(bits)));
    }
  }

  private Expr pure(Wide value, Span span) {
    if (value.width() > 64 || graph.readsState(value.expr())) {
      throw Findings.unsupported(
          span,
          "an operand that reads the state or has over 64 bits",
          "use parameters and constants only");
    }
    return value.expr();
  }
}
