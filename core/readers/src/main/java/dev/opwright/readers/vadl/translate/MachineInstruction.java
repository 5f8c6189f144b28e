package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Effect;
import dev.opwright.readers.vadl.typing.EffectTrace;
import dev.opwright.readers.vadl.typing.Fields;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Namespace;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A machine instruction, with its behaviour worked out. A field that is not fixed is the formula
 * field of its number.
 *
 * @param fixed the fields that its encoding gives
 * @param conditions which of its encodings are legal
 */
record MachineInstruction(
    Symbol symbol,
    Fields format,
    int cells,
    Map<Integer, Long> fixed,
    EffectTrace trace,
    List<Condition> conditions) {
  /** A condition, and where it is written. */
  record Condition(Span span, Expr holds) {}

  /** {@code encoding} is an item of the namespace {@code home}. */
  static MachineInstruction of(
      Typer typer, Symbol symbol, Def.Item encoding, Namespace home, int cellBits) {
    var declared = (Def.Instruction) symbol.def;
    Fields format = typer.type(declared.format(), Frame.of(symbol.home)).format();
    if (format == null) {
      throw IsaCode.MISUSE.refusal(
          declared.format().span(),
          "this is no format",
          "name the format of the instruction's bits");
    }
    for (Fields.Field field : format.fields()) {
      if (field.type().width() > 64) {
        throw Findings.unsupported(
            field.name().span(), "an instruction's field of over 64 bits", "split it");
      }
    }
    var machine =
        new MachineInstruction(
            symbol,
            format,
            format.width() / cellBits,
            fixed(typer, format, (Def.Encoding) encoding.def(), home),
            typer.begin(),
            new ArrayList<>());
    typer.actions.run(declared.body(), machine.frame(typer, symbol.home));
    typer.floats.writeFlags();
    machine.addConditions(typer, symbol.annotations, symbol.home);
    machine.addConditions(typer, encoding.annotations(), home);
    return machine;
  }

  private static Map<Integer, Long> fixed(
      Typer typer, Fields format, Def.Encoding encoding, Namespace home) {
    var fixed = new TreeMap<Integer, Long>();
    var places = new HashMap<Integer, Span>();
    for (Ex.Binding given : encoding.fields()) {
      int field = format.indexOf(given.name().text());
      if (field < 0) {
        throw format.lacks(given.name());
      }
      if (places.put(field, given.name().span()) instanceof Span first) {
        throw Findings.twice(given.name().span(), "`" + given.name().text() + "` is given", first);
      }
      Span span = given.value().span();
      Val value =
          typer.casts.fit(
              typer.evaluator.value(given.value(), Frame.of(home)),
              format.fields().get(field).type(),
              span);
      fixed.put(field, typer.casts.integer(value, span).longValue());
    }
    return fixed;
  }

  private void addConditions(Typer typer, List<Def.Annotation> notes, Namespace home) {
    for (Def.Annotation note : notes) {
      if (note.value() instanceof Ex test
          && Set.of("require", "assert", "select when", "undefined when").contains(note.name())) {
        Wide holds = typer.evaluator.condition(test, frame(typer, home));
        conditions.add(
            new Condition(
                note.span(), (note.name().equals("undefined when") ? holds.not() : holds).expr()));
      }
    }
  }

  /** The addresses that it jumps to, as far as they follow from its fields and its own address. */
  List<Expr> targets(Graph graph) {
    var targets = new ArrayList<Expr>();
    var pending = new ArrayDeque<>(trace.effects());
    while (pending.poll() instanceof Effect effect) {
      if (effect instanceof Effect.When branch) {
        pending.addAll(branch.then());
        pending.addAll(branch.otherwise());
      } else if (effect instanceof Effect.Write(_, var place, Expr value)
          && place.store().kind() == Store.Kind.COUNTER
          && !graph.readsState(value)) {
        var here = new Expr.Address(place.whole(), false);
        Expr next = Exprs.binary(BinaryOp.ADD, here, Exprs.constant(here.width(), cells));
        targets.add(
            graph.substitute(
                value, leaf -> leaf instanceof Expr.Address at && at.next() ? next : leaf));
      }
    }
    return targets;
  }

  Expr field(int index) {
    int width = format.fields().get(index).type().width();
    return fixed.get(index) instanceof Long value
        ? Exprs.constant(width, value)
        : new Expr.Field(index, width);
  }

  /** The names of a namespace, with its fields and access functions. */
  Frame frame(Typer typer, Namespace home) {
    return typer.withFields(Frame.of(home), format, index -> Wide.of(typer.graph, field(index)));
  }

  Val.Vec access(Typer typer, Ex.Binding access) {
    return typer.casts.vector(
        typer.evaluator.value(access.value(), frame(typer, format.home())), access.name().span());
  }

  /**
   * A field from the values of some access functions, by an encoder that needs no more than those.
   */
  @Nullable Expr encode(Typer typer, int field, Map<String, Val> accesses) {
    Frame frame = Frame.of(format.home());
    for (var access : accesses.entrySet()) {
      frame = frame.with(access.getKey(), access.getValue());
    }
    Fields.Field target = format.fields().get(field);
    for (Ex.Binding encoder : format.declared().encoders()) {
      try {
        if (encoder.name().text().equals(target.name().text())) {
          return typer
              .casts
              .bits(
                  typer.evaluator.value(encoder.value(), frame),
                  target.type(),
                  encoder.value().span())
              .expr();
        }
      } catch (Refusal _) {
        // It is for other access functions. Its own mistakes are reported with its format.
      }
    }
    return null;
  }
}
