package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Operators.Side;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.elaborate.Value.Place;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Emits statements. Functions are written out where they are called, and loops are unrolled. */
final class Statements {
  /** A call that is being written out. */
  private static final class Frame {
    @Nullable Type type;
    @Nullable Value direct;
    Expr.@Nullable Local result;

    /** How many run-time branches enclose the present statement. */
    int branches;

    boolean failed;
  }

  /** What follows a block, for the paths through it that do not return. */
  private record Rest(List<Statement> statements, Scope scope, @Nullable Rest outer) {}

  private final Terms terms;
  private final Set<Declaration.Function> active =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Declaration.Function> called =
      Collections.newSetFromMap(new IdentityHashMap<>());

  Statements(Terms terms) {
    this.terms = terms;
  }

  /** Emits a behaviour, reporting a mistake in each statement. Gives the scope at its end. */
  Scope run(Statement.Block block, Scope scope, Code code) {
    Scope inner = scope;
    boolean failed = false;
    for (Statement statement : block.statements()) {
      Scope before = inner;
      inner = terms.mistakes.attempt(() -> plain(statement, before, code));
      if (inner == null) {
        failed = true;
        inner =
            statement instanceof Statement.Let let
                ? before.with(let.name().text(), new Value.Broken())
                : before;
      }
    }
    if (failed) {
      throw new Mistakes.AlreadyReported();
    }
    return inner;
  }

  /** Emits a statement that holds no {@code return}. */
  private Scope plain(Statement statement, Scope scope, Code code) {
    switch (statement) {
      case Statement.Let let -> {
        return scope.with(let.name().text(), local(let, scope, code));
      }
      case Statement.Assign assign -> assign(assign, scope, code);
      case Statement.Evaluate(var call) ->
          Conversions.read(terms.evaluate(call, scope, code), code);
      case Statement.Block block -> run(block, scope, code);
      case Statement.If(var test, var then, var otherwise) ->
          branch(
              terms.fit(test, Type.BIT, scope, code),
              () -> run(then, scope, code),
              () -> run(orEmpty(otherwise, then), scope, code),
              code);
      case Statement.For(var names, var over, var body) ->
          terms.rounds(names, over, scope).forEach(round -> run(body, round, code));
      case Statement.Cycles(var count) ->
          code.emit(
              new Stmt.Cycles(
                  Conversions.fitUnsigned(
                      terms.evaluate(count, scope, code), 32, count.span(), code)));
      case Statement.Plain(var stmt) -> code.emit(stmt);
      case Statement.Return it ->
          throw IsaCode.MISUSE.refusal(
              it.span(),
              "`return` only stands in a function, outside its loops",
              "end an instruction early with `stop`, or keep a loop's result in a `var`");
    }
    return scope;
  }

  private static Statement.Block orEmpty(Statement.@Nullable Block block, Statement.Block beside) {
    return block != null ? block : new Statement.Block(beside.span(), List.of());
  }

  /** With a constant condition the other branch is not even checked, so widths may differ there. */
  private static void branch(Expr condition, Runnable then, Runnable otherwise, Code code) {
    if (condition instanceof Expr.Const known) {
      (known.value() != 0 ? then : otherwise).run();
    } else {
      code.emit(new Stmt.If(condition, code.nested(then), code.nested(otherwise)));
    }
  }

  private Value local(Statement.Let let, Scope scope, Code code) {
    Side value = typed(terms.side(let.value(), scope, code), let.type(), scope, code);
    if (!let.mutable()) {
      return Terms.kept(value, code);
    }
    Bits initial = Conversions.bits(value.value(), value.span(), code);
    Expr.Local variable = code.local(initial.type().width());
    code.emit(new Stmt.Set(variable, initial.expr()));
    return Places.variable(variable, initial.type());
  }

  private Side typed(Side side, @Nullable Term declared, Scope scope, Code code) {
    if (declared == null) {
      return side;
    }
    Type type = terms.valueType(declared, scope);
    return new Side(
        new Bits(Conversions.fit(side.value(), type, side.span(), code), type), side.span());
  }

  private void assign(Statement.Assign assign, Scope scope, Code code) {
    Span span = assign.target().span();
    Value target = terms.mistakes.attempt(() -> terms.evaluate(assign.target(), scope, code));
    if (target == null) {
      terms.evaluate(assign.value(), scope, code);
      throw new Mistakes.AlreadyReported();
    }
    Place place = Conversions.place(target, span);
    String operator = assign.operator();
    Value value =
        operator == null
            ? terms.evaluate(assign.value(), scope, code)
            : Operators.binary(
                operator,
                new Side(Conversions.read(place, code), span),
                terms.side(assign.value(), scope, code),
                code);
    Expr bits = Conversions.fit(value, place.type(), assign.value().span(), code);
    if (!assign.delayed()) {
      Conversions.write(place, code.keep(bits), code);
    } else if (target instanceof Value.ProgramCounter) {
      code.emit(new Stmt.Jump(bits, true));
    } else {
      throw IsaCode.MISUSE.refusal(span, "only a jump can be delayed", "remove `delayed`");
    }
  }

  boolean wasCalled(Declaration.Function function) {
    return called.contains(function);
  }

  /** Writes out a call. Arguments are read already, except those passed by reference. */
  Value invoke(Declaration.Function function, List<Side> arguments, Span call, Code code) {
    Scope scope = Scope.EMPTY;
    for (int at = 0; at < arguments.size(); at++) {
      Declaration.Parameter parameter = function.parameters().get(at);
      scope = scope.with(parameter.name().text(), bound(parameter, arguments.get(at), scope, code));
    }
    called.add(function);
    if (!active.add(function)) {
      throw IsaCode.RECURSION.refusal(
          call,
          "`" + function.name().text() + "` calls itself",
          "use a `for` loop over a fixed range");
    }
    try {
      return body(function, scope, code);
    } finally {
      active.remove(function);
    }
  }

  private Value bound(Declaration.Parameter parameter, Side argument, Scope scope, Code code) {
    if (!parameter.byReference()) {
      return Terms.kept(typed(argument, parameter.type(), scope, code), code);
    }
    Place place = Conversions.place(argument.value(), argument.span());
    if (parameter.type() == null) {
      return place;
    }
    Type type = terms.valueType(parameter.type(), scope);
    code.nested(() -> Conversions.fit(place, type, argument.span(), code));
    return Places.retyped(place, type);
  }

  private Value body(Declaration.Function function, Scope scope, Code code) {
    var frame = new Frame();
    frame.type = function.result() == null ? null : terms.valueType(function.result(), scope);
    boolean always = returning(function.body().statements(), scope, null, frame, code);
    if (frame.failed) {
      throw new Mistakes.AlreadyReported();
    }
    if (frame.direct != null) {
      return frame.direct;
    }
    if (frame.type == null) {
      return new Value.Nothing();
    }
    if (!always || frame.result == null) {
      throw IsaCode.MISSING.refusal(
          function.name().span(),
          "`" + function.name().text() + "` does not return a value on every path",
          "end it with `return`");
    }
    return new Bits(frame.result, frame.type);
  }

  /**
   * Emits statements that may return. What follows a branch that may return moves into that
   * branch's other paths. Gives whether every path returned.
   */
  private boolean returning(
      List<Statement> statements, Scope start, @Nullable Rest rest, Frame frame, Code code) {
    Scope scope = start;
    for (int at = 0; at < statements.size(); at++) {
      Statement statement = statements.get(at);
      if (mayReturn(statement)) {
        var after = new Rest(statements.subList(at + 1, statements.size()), scope, rest);
        return returning(statement, scope, after, frame, code);
      }
      Scope before = scope;
      scope = terms.mistakes.attempt(() -> plain(statement, before, code));
      if (scope == null) {
        frame.failed = true;
        scope =
            statement instanceof Statement.Let let
                ? before.with(let.name().text(), new Value.Broken())
                : before;
      }
    }
    return rest != null && returning(rest.statements, rest.scope, rest.outer, frame, code);
  }

  private boolean returning(Statement statement, Scope scope, Rest rest, Frame frame, Code code) {
    if (statement instanceof Statement.Block block) {
      return returning(block.statements(), scope, rest, frame, code);
    }
    if (statement instanceof Statement.If(var test, var then, var otherwise)) {
      Expr condition = terms.fit(test, Type.BIT, scope, code);
      var paths = new ArrayList<Boolean>();
      int nesting = condition instanceof Expr.Const ? 0 : 1;
      frame.branches += nesting;
      branch(
          condition,
          () -> paths.add(returning(then.statements(), scope, rest, frame, code)),
          () ->
              paths.add(returning(orEmpty(otherwise, then).statements(), scope, rest, frame, code)),
          code);
      frame.branches -= nesting;
      return !paths.contains(false);
    }
    Term value = ((Statement.Return) statement).value();
    if (value == null) {
      return false;
    }
    Value result = terms.evaluate(value, scope, code);
    if (frame.branches == 0 && frame.type == null) {
      frame.direct = result;
      return true;
    }
    result = Conversions.read(result, code);
    Type type =
        frame.type != null ? frame.type : Conversions.bits(result, value.span(), code).type();
    Expr bits = Conversions.fit(result, type, value.span(), code);
    frame.type = type;
    if (frame.branches == 0) {
      frame.direct = new Bits(bits, type);
    } else {
      frame.result = frame.result != null ? frame.result : code.local(type.width());
      code.emit(new Stmt.Set(frame.result, bits));
    }
    return true;
  }

  private static boolean mayReturn(@Nullable Statement statement) {
    return statement instanceof Statement.Return
        || (statement instanceof Statement.Block block
            && block.statements().stream().anyMatch(Statements::mayReturn))
        || (statement instanceof Statement.If it
            && (mayReturn(it.then()) || mayReturn(it.otherwise())));
  }

  /** The place whose reads and writes run a view's code; {@code index} is given for a file. */
  Place accessors(Declaration.Accessors view, @Nullable Value index, Span span) {
    Type type = terms.valueType(view.type(), Scope.EMPTY);
    List<Side> indices = index == null ? List.of() : List.of(new Side(index, span));
    Declaration.Function set = view.set();
    return new Place(
        type,
        code -> Conversions.fit(invoke(view.get(), indices, span, code), type, span, code),
        set == null
            ? null
            : (code, value) -> {
              var arguments = new ArrayList<>(indices);
              arguments.add(new Side(new Bits(value, type), span));
              invoke(set, arguments, span, code);
            });
  }
}
