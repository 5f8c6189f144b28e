package dev.opwright.modula2.lower;

import dev.opwright.diagnostics.Span;
import dev.opwright.il.Data;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Routine;
import dev.opwright.modula2.tree.Term;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The run-time checks of one routine, and the way out for exceptions. The IL has no unwinding, so
 * in a program with EXCEPT each call is followed by a test, which leads to the handler or returns.
 */
final class Checks {
  private record Failure(FunctionBuilder.Label label, Fault fault, Span span) {}

  private final Lowering lowering;
  private final Emitter code;
  private final boolean enabled;
  private final boolean unwinds;
  private final Map<Long, Failure> failures = new LinkedHashMap<>();
  private final Map<Failure, FunctionBuilder.Label> handlers = new IdentityHashMap<>();
  private final FunctionBuilder.Label exit;
  private FunctionBuilder.Label handler;

  Checks(Lowering lowering, Emitter code, Routine routine) {
    this.lowering = lowering;
    this.code = code;
    enabled = lowering.options.checks() && !routine.bundled();
    unwinds = lowering.program.handlesExceptions() && !routine.bundled();
    exit = code.out.label("unwind");
    handler = exit;
  }

  boolean enabled() {
    return enabled;
  }

  /** Where an exception that is raised here goes. */
  FunctionBuilder.Label handler() {
    return handler;
  }

  void handleAt(FunctionBuilder.Label label) {
    handler = label;
  }

  /** The block that reports a fault; those of one kind on one line share it. */
  FunctionBuilder.Label failure(Fault fault, Span span) {
    long key = (long) handler.id() << 36 | (long) span.line() << 4 | fault.ordinal();
    Failure failure =
        failures.computeIfAbsent(key, _ -> new Failure(code.out.label("fail"), fault, span));
    if (unwinds) {
      handlers.put(failure, handler);
    }
    return failure.label();
  }

  void nonZero(Type type, Value value, Fault fault, Span span) {
    if (enabled
        && !(value instanceof Value.Global)
        && !(value instanceof Value.Const(long bits) && bits != 0)) {
      code.require(code.out.compare(Relation.NE, type, value, Value.of(0)), failure(fault, span));
    }
  }

  /** Makes sure that the value of an ordinal or real term lies in a type. */
  void range(Value value, Term term, DataType.Ordinal target, Fault fault, Span span) {
    if (!enabled || term.isConstant()) {
      return;
    }
    Shape shape = Shape.of(term.type());
    if (shape.floating()) {
      Value real = code.convert(value, shape, new Shape(8, false, true));
      double below =
          Math.min(target.low().doubleValue() - 1, Math.nextDown(target.low().doubleValue()));
      code.require(
          code.out.compare(Relation.GT, Type.D, real, Value.ofDouble(below)), failure(fault, span));
      code.require(
          code.out.compare(
              Relation.LT, Type.D, real, Value.ofDouble(target.high().doubleValue() + 1)),
          failure(fault, span));
    } else if (!target.holds(knownRange(term))) {
      code.require(inside(value, (DataType.Ordinal) term.type(), target), failure(fault, span));
    }
  }

  /** Whether a value of one type is also one of another. */
  Value inside(Value value, DataType.Ordinal type, DataType.Ordinal target) {
    var common =
        new Interval(target.low().max(type.base().low()), target.high().min(type.base().high()));
    return common.low().compareTo(common.high()) > 0
        ? Value.of(0)
        : code.within(Shape.of(type).type(), value, common);
  }

  /** The narrowest type that is known to hold an ordinal term, as CHAR does for ORD(ch). */
  private static DataType.Ordinal knownRange(Term term) {
    var type = (DataType.Ordinal) term.type();
    return term instanceof Term.Convert convert
            && convert.of().type() instanceof DataType.Ordinal inner
            && type.holds(inner)
        ? inner
        : type;
  }

  void afterCall() {
    if (unwinds) {
      code.require(code.runtime("Proceeds"), handler);
    }
  }

  /** Writes the blocks that failures lead to, after all others. */
  void finish(boolean returnsValue, Span end) {
    for (Failure failure : failures.values()) {
      code.out.place(failure.label());
      code.mark(failure.span());
      String file =
          Data.Text.of(failure.span().source().name().getBytes(StandardCharsets.UTF_8)).latin1();
      code.runtime(
          "Fail",
          Value.of(failure.fault().ordinal()),
          lowering.statics.text(file, 0),
          Value.of(failure.span().line()));
      FunctionBuilder.Label next = handlers.get(failure);
      if (next == null) {
        code.out.halt();
      } else {
        code.out.jump(next);
      }
    }
    if (unwinds) {
      code.out.place(exit);
      code.mark(end);
      code.out.ret(returnsValue ? Value.of(0) : null);
    }
  }
}
