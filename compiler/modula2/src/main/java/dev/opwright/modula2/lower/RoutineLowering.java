package dev.opwright.modula2.lower;

import dev.opwright.diagnostics.Span;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Linkage;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Routine;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers the statements of one routine. */
final class RoutineLowering {
  private record Label(Interval values, FunctionBuilder.Label arm) {}

  /** A CASE is halved until this few labels remain, which are then tried in turn. */
  private static final int LINEAR_SEARCH = 3;

  private final Routine routine;
  private final Emitter code;
  private final FunctionBuilder out;
  private final Frame frame;
  private final Checks checks;
  private final TermLowering terms;
  private final boolean returnsValue;
  private final Deque<FunctionBuilder.Label> loopExits = new ArrayDeque<>();
  private Span statement;
  private FunctionBuilder.@Nullable Label moduleExit;

  /** Within an EXCEPT part, the start of the body that it guards. */
  private FunctionBuilder.@Nullable Label retry;

  RoutineLowering(Lowering lowering, Routine routine, Linkage linkage) {
    this.routine = routine;
    DataType result = routine.procedure().signature().result();
    AbiType returns =
        result != null && result.isScalar()
            ? Emitter.passed(Shape.of(result), lowering.pointer)
            : null;
    returnsValue = returns != null;
    code = new Emitter(lowering, routine.procedure().symbol(), linkage, returns);
    // The library's sources are in no file that a debugger could show.
    code.marksLines = lowering.options.lines() && !routine.bundled();
    statement = routine.procedure().span();
    out = code.out;
    frame = new Frame(lowering, code, routine);
    checks = new Checks(lowering, code, routine);
    terms = new TermLowering(lowering, code, frame, checks, routine.bundled());
  }

  Function function() {
    code.mark(statement);
    frame.enter();
    sequence(routine.body());
    if (out.isOpen()) {
      code.mark(routine.end());
    }
    if (routine.procedure().signature().result() != null && checks.enabled() && out.isOpen()) {
      out.jump(checks.failure(Fault.RETURN, routine.end()));
    } else if (out.isOpen()) {
      out.ret(returnsValue ? Value.of(0) : null);
    }
    checks.finish(returnsValue, routine.end());
    Function function = out.build();
    var blocks = new ArrayList<>(function.blocks());
    Block start = blocks.getFirst();
    blocks.set(
        0,
        new Block(
            start.label(),
            start.phis(),
            Stream.concat(frame.zeroing().stream(), start.body().stream()).toList(),
            start.jump()));
    return function.withBody(blocks, function.tempCount());
  }

  private void sequence(List<Action> actions) {
    for (Action action : actions) {
      lower(action);
    }
  }

  private void lower(Action action) {
    switch (action) {
      case Action.At(Span span) -> {
        statement = span;
        code.mark(span);
      }
      case Action.Assign(Term target, Term value, Span span) -> terms.assign(target, value, span);
      case Action.Bind(Variable reference, Term target) ->
          frame.bind(reference, List.of(code.fixed(code.pointer.type(), terms.address(target))));
      case Action.Invoke(Term.Call call) -> terms.calls.call(call);
      case Action.Include include -> terms.sets.include(include);
      case Action.If choice -> ifStatement(choice);
      case Action.Case choice -> caseStatement(choice);
      case Action.While(Term condition, List<Action> body) -> {
        FunctionBuilder.Label test = placed("while");
        FunctionBuilder.Label done = out.label("done");
        enterIf(condition, done);
        sequence(body);
        code.leaveFor(test);
        out.place(done);
      }
      case Action.Repeat(List<Action> body, Term condition, Span until) -> {
        FunctionBuilder.Label again = placed("repeat");
        sequence(body);
        code.mark(until);
        enterIf(condition, again);
      }
      case Action.Loop(List<Action> body) -> {
        FunctionBuilder.Label again = placed("loop");
        loopExits.push(out.label("done"));
        sequence(body);
        code.leaveFor(again);
        out.place(loopExits.pop());
      }
      case Action.Count count -> count(count);
      case Action.Exit() -> out.jump(loopExits.element());
      case Action.Return(Term value) -> returnStatement(value);
      case Action.ModuleBody(List<Action> body) -> {
        FunctionBuilder.Label outer = moduleExit;
        FunctionBuilder.Label done = out.label("done");
        moduleExit = done;
        sequence(body);
        out.place(done);
        moduleExit = outer;
      }
      case Action.Guarded guarded -> guarded(guarded);
      case Action.Retry() -> {
        code.runtime("Recover");
        out.jump(Objects.requireNonNull(retry));
      }
      case Action.Halt(Term status) -> {
        code.runtime("Halt", terms.value(status));
        out.halt();
      }
      case Action.Throw(Span span) -> out.jump(checks.failure(Fault.THROWN, span));
    }
  }

  private FunctionBuilder.Label placed(String hint) {
    FunctionBuilder.Label label = out.label(hint);
    out.place(label);
    return label;
  }

  private void enterIf(Term condition, FunctionBuilder.Label otherwise) {
    FunctionBuilder.Label then = out.label("then");
    terms.branch(condition, then, otherwise);
    out.place(then);
  }

  private void ifStatement(Action.If choice) {
    FunctionBuilder.Label done = out.label("done");
    for (Action.Branch branch : choice.branches()) {
      boolean last = branch == choice.branches().getLast() && choice.otherwise().isEmpty();
      FunctionBuilder.Label next = last ? done : out.label("else");
      code.mark(branch.span());
      enterIf(branch.condition(), next);
      sequence(branch.body());
      if (!last) {
        code.leaveFor(done);
        out.place(next);
      }
    }
    sequence(choice.otherwise());
    out.place(done);
  }

  private void caseStatement(Action.Case choice) {
    Value selector = terms.value(choice.selector());
    FunctionBuilder.Label done = out.label("done");
    List<Action> otherwise = choice.otherwise();
    FunctionBuilder.Label unmatched =
        otherwise != null
            ? out.label("else")
            : checks.enabled() ? checks.failure(Fault.CASE, choice.span()) : done;
    var arms = new ArrayList<FunctionBuilder.Label>();
    var labels = new ArrayList<Label>();
    for (Action.Arm arm : choice.arms()) {
      arms.add(out.label("case"));
      arm.labels().forEach(values -> labels.add(new Label(values, arms.getLast())));
    }
    labels.sort(Comparator.comparing(label -> label.values().low()));
    search(selector, Shape.of(choice.selector().type()), labels, unmatched);
    for (int index = 0; index < arms.size(); index++) {
      out.place(arms.get(index));
      sequence(choice.arms().get(index).body());
      code.leaveFor(done);
    }
    if (otherwise != null) {
      out.place(unmatched);
      sequence(otherwise);
    }
    out.place(done);
  }

  private void search(
      Value selector, Shape shape, List<Label> labels, FunctionBuilder.Label unmatched) {
    if (labels.size() > LINEAR_SEARCH) {
      int middle = labels.size() / 2;
      FunctionBuilder.Label upper = out.label("upper");
      code.require(
          out.compare(
              shape.signed() ? Relation.SLT : Relation.ULT,
              shape.type(),
              selector,
              Value.of(labels.get(middle).values().low().longValue())),
          upper);
      search(selector, shape, labels.subList(0, middle), unmatched);
      out.place(upper);
      search(selector, shape, labels.subList(middle, labels.size()), unmatched);
      return;
    }
    for (Label label : labels) {
      Interval values = label.values();
      Value matches =
          values.low().equals(values.high())
              ? out.compare(Relation.EQ, shape.type(), selector, Value.of(values.low().longValue()))
              : code.within(shape.type(), selector, values);
      FunctionBuilder.Label next = out.label("next");
      out.branch(matches, label.arm(), next);
      out.place(next);
    }
    out.jump(unmatched);
  }

  /** The test comes before the step, so the control variable never passes the end of its type. */
  private void count(Action.Count loop) {
    Shape shape = Shape.of(loop.control().type());
    Type type = shape.type();
    boolean up = loop.step().signum() > 0;
    Value last = terms.value(loop.last());
    FunctionBuilder.Label again = placed("for");
    FunctionBuilder.Label done = out.label("done");
    Span heading = statement;
    sequence(loop.body());
    code.mark(heading);
    Value current = terms.value(loop.control());
    Relation before = shape.signed() ? Relation.SLT : Relation.ULT;
    code.require(out.compare(up ? before : before.swapped(), type, current, last), done);
    if (!loop.step().abs().equals(BigInteger.ONE)) {
      Value left = out.binary(Binary.SUB, type, up ? last : current, up ? current : last);
      code.require(
          loop.step().abs().bitLength() > type.bits()
              ? Value.of(0)
              : out.compare(Relation.UGE, type, left, Value.of(loop.step().abs().longValue())),
          done);
    }
    terms.assign(loop.control(), code.add(type, current, Value.of(loop.step().longValue())));
    out.jump(again);
    out.place(done);
  }

  private void returnStatement(@Nullable Term value) {
    Value result = value != null && returnsValue ? terms.value(value) : null;
    if (value != null && !returnsValue) {
      terms.storeAt(frame.result(), value);
    }
    if (retry != null) {
      code.runtime("Recover");
    }
    if (moduleExit != null) {
      out.jump(moduleExit);
    } else {
      out.ret(result);
    }
  }

  /** An EXCEPT part that runs to its end raises the exception again. */
  private void guarded(Action.Guarded guarded) {
    FunctionBuilder.Label outer = checks.handler();
    FunctionBuilder.Label start = placed("try");
    FunctionBuilder.Label handler = out.label("except");
    FunctionBuilder.Label done = out.label("done");
    checks.handleAt(handler);
    sequence(guarded.body());
    code.leaveFor(done);
    checks.handleAt(outer);
    out.place(handler);
    code.runtime("Catch");
    retry = start;
    sequence(guarded.handler());
    retry = null;
    code.runtime("Reraise");
    out.jump(outer);
    out.place(done);
  }
}
