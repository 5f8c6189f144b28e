package dev.opwright.c.lower;

import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.il.AbiType;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Linkage;
import dev.opwright.il.Names;
import dev.opwright.il.Switch;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lowers the statements of one function. */
final class FunctionLowering {
  final Frame frame;

  private final Lowering unit;
  private final Symbol symbol;
  private final Symbol.Body body;
  private final CType result;
  private final Emitter emit;
  private final FunctionBuilder out;
  private final Accesses accesses;
  private final TermLowering terms;
  private final Map<Action.Label, FunctionBuilder.Label> labels = new LinkedHashMap<>();
  private final Set<Action.Label> placed = new HashSet<>();

  /** All computed gotos share one switch, which takes the address from here. */
  private @Nullable Temp destination;

  private final FunctionBuilder.Label dispatch;

  FunctionLowering(Lowering unit, Symbol symbol, Symbol.Body body, String name, Linkage linkage) {
    this.unit = unit;
    this.symbol = symbol;
    this.body = body;
    result = ((Shape.Signature) symbol.type.shape()).result();
    out = new FunctionBuilder(name, linkage, unit.shapes.passed(result), unit.model.pointerBits());
    emit = new Emitter(out, unit.shapes);
    accesses = new Accesses(emit);
    frame = new Frame(emit, accesses, body.returnsTwice());
    terms = new TermLowering(this, unit, emit, accesses);
    dispatch = out.label("dispatch");
  }

  Function build() {
    boolean naked = symbol.has(Traits.Flag.NAKED);
    mark(symbol.at);
    for (Symbol parameter : naked ? List.<Symbol>of() : body.parameters()) {
      frame.receive(parameter);
    }
    if (((Shape.Signature) symbol.type.shape()).variadic()) {
      out.makeVariadic();
    }
    lower(body.code());
    if (out.isOpen()) {
      mark(body.end());
      out.ret(naked ? null : noResult());
    }
    if (destination != null) {
      dispatch(destination);
    }
    // The address of a label may be taken in an operand that is never evaluated.
    labels.forEach(
        (label, block) -> {
          if (!placed.contains(label)) {
            out.place(block);
            out.halt();
          }
        });
    return Pruning.prune(out.build());
  }

  /** A function may end without a value if its caller uses none; and then main gives 0. */
  private @Nullable Value noResult() {
    return unit.shapes.passed(result) == null
        ? null
        : Representation.isBlock(result) ? emit.temporary(result).base() : Value.of(0);
  }

  private void dispatch(Temp address) {
    var cases = new ArrayList<Switch.Case>();
    for (Action.Label label : body.labels()) {
      cases.add(new Switch.Case(cases.size() + 1L, cases.size() + 1L, block(label)));
    }
    FunctionBuilder.Label nowhere = out.label("nowhere");
    out.place(dispatch);
    Switch.write(out, address, Type.W, false, cases, nowhere);
    out.place(nowhere);
    out.halt();
  }

  private void mark(Token at) {
    if (unit.marksLines) {
      out.add(new Instruction.SourceLine(at.fileName(), at.line(), 0));
    }
  }

  private FunctionBuilder.Label block(Action.Label label) {
    FunctionBuilder.Label block = labels.get(label);
    if (block == null) {
      block = out.label(Names.isPlain(label.name) ? label.name : "label");
      labels.put(label, block);
    }
    return block;
  }

  private void place(Action.Label label) {
    placed.add(label);
    out.place(block(label));
  }

  private void jump(FunctionBuilder.Label target) {
    if (out.isOpen()) {
      out.jump(target);
    }
  }

  void lower(Action action) {
    switch (action) {
      case Action.Group group -> {
        for (Action each : group.actions()) {
          lower(each);
        }
      }
      case Action.Evaluate evaluate -> {
        mark(evaluate.at());
        terms.effect(evaluate.term());
      }
      case Action.Initialize start -> {
        mark(start.at());
        initialize(start.variable(), start.contents());
      }
      case Action.If choice -> conditional(choice);
      case Action.Return exit -> exit(exit);
      case Action.Loop loop -> loop(loop);
      case Action.Mark mark -> place(mark.label());
      case Action.Goto jump -> {
        mark(jump.at());
        leave(jump.from(), jump.target().guard, true);
        jump(block(jump.target()));
      }
      case Action.Select select -> select(select);
      case Action.Leave leave -> leave(leave.from(), leave.to(), true);
      case Action.Allocate array -> {
        mark(array.at());
        frame.allocate(array.array(), terms.value(array.size()));
      }
      case Action.ComputedGoto jump -> {
        mark(jump.at());
        Temp target = destination == null ? out.temp(Type.W, "destination") : destination;
        destination = target;
        out.assign(target, emit.extend(terms.value(jump.address()), jump.address().type()));
        out.jump(dispatch);
      }
      case Action.Assembly code -> assembly(code);
    }
  }

  void initialize(Symbol variable, Initializer contents) {
    if (variable.type.isScalar()) {
      Value value = terms.value(Objects.requireNonNull(contents.parts().getFirst().value()));
      accesses.store(frame.place(variable), value, variable.type);
    } else {
      new LocalInitializer(unit, emit, accesses, terms)
          .write((Place.InMemory) frame.place(variable), contents);
    }
  }

  /** Runs the cleanups on the way out, and frees the arrays unless the function is left. */
  private void leave(Action.@Nullable Guard from, Action.@Nullable Guard to, boolean frees) {
    Symbol outermost = null;
    for (Action.Guard guard = from;
        guard != null && guard != to && out.isOpen();
        guard = guard.outer) {
      if (guard.cleanup != null) {
        terms.effect(guard.cleanup);
      }
      outermost = guard.array == null ? outermost : guard.array;
    }
    if (outermost != null && frees) {
      frame.free(outermost);
    }
  }

  private void conditional(Action.If choice) {
    FunctionBuilder.Label yes = out.label("then");
    FunctionBuilder.Label join = out.label("join");
    FunctionBuilder.Label no = choice.no() == Action.NOTHING ? join : out.label("else");
    mark(choice.at());
    terms.branch(choice.test(), yes, no);
    out.place(yes);
    lower(choice.yes());
    if (no != join) {
      jump(join);
      out.place(no);
      lower(choice.no());
    }
    out.place(join);
  }

  private void loop(Action.Loop loop) {
    FunctionBuilder.Label top = out.label("loop");
    out.place(top);
    if (loop.testsFirst()) {
      FunctionBuilder.Label inside = out.label("body");
      mark(loop.at());
      terms.branch(loop.test(), inside, block(loop.exit()));
      out.place(inside);
    }
    lower(loop.body());
    place(loop.next());
    lower(loop.step());
    if (loop.testsFirst()) {
      jump(top);
    } else {
      mark(loop.test().at());
      terms.branch(loop.test(), top, block(loop.exit()));
    }
    place(loop.exit());
  }

  private void select(Action.Select select) {
    mark(select.at());
    CType type = select.value().type();
    FunctionBuilder.Label otherwise = block(select.otherwise());
    var cases = new ArrayList<Switch.Case>();
    for (Action.Case each : select.cases()) {
      if (!(select.value() instanceof Term.Whole(_, _, long known))) {
        cases.add(new Switch.Case(each.low(), each.high(), block(each.label())));
      } else if (Long.compareUnsigned(known - each.low(), each.high() - each.low()) <= 0) {
        otherwise = block(each.label());
      }
    }
    Switch.write(
        out,
        terms.value(select.value()),
        unit.shapes.carrier(type),
        type.isSigned(),
        cases,
        otherwise);
    lower(select.body());
    place(select.exit());
  }

  private void exit(Action.Return exit) {
    mark(exit.at());
    Value value;
    if (exit.value() == null) {
      value = noResult();
    } else if (unit.shapes.passed(result) == null) {
      terms.effect(exit.value());
      value = null;
    } else {
      value = terms.value(exit.value());
      value = exit.from() == null ? value : accesses.snapshot(value, result);
    }
    leave(exit.from(), null, false);
    out.ret(value);
  }

  /** An output that is also read becomes one more input, which shares its place. */
  private void assembly(Action.Assembly code) {
    mark(code.at());
    var places = new ArrayList<Place>();
    var outputs = new ArrayList<String>();
    var types = new ArrayList<AbiType>();
    for (Action.Operand output : code.outputs()) {
      places.add(terms.place(output.term()));
      outputs.add(output.constraint().replace('+', '='));
      types.add(passed(output));
    }
    var inputs = new ArrayList<String>();
    var arguments = new ArrayList<Argument>();
    for (Action.Operand input : code.inputs()) {
      inputs.add(input.constraint());
      arguments.add(new Argument(passed(input), terms.value(input.term())));
    }
    for (int i = 0; i < places.size(); i++) {
      Action.Operand output = code.outputs().get(i);
      if (output.constraint().startsWith("+")) {
        inputs.add(Integer.toString(i));
        arguments.add(
            new Argument(passed(output), accesses.load(places.get(i), output.term().type())));
      }
    }
    List<Temp> results =
        out.assembly(unit.assembly(code, Linkage.LOCAL, outputs, inputs), types, arguments);
    for (int i = 0; i < places.size(); i++) {
      CType type = code.outputs().get(i).term().type();
      accesses.store(places.get(i), emit.extend(results.get(i), type), type);
    }
  }

  private AbiType passed(Action.Operand operand) {
    return Objects.requireNonNull(unit.shapes.passed(operand.term().type()));
  }
}
