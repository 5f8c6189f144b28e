package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.syntax.Statement;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks statements. Afterwards WITH and FOR have their hidden variables.
 *
 * @param result what RETURN must give here
 */
record Statements(Site site, @Nullable DataType result, boolean inLoop, boolean inHandler) {
  List<Action> body(Declaration.Body body) {
    List<Action> actions = sequence(body.statements());
    List<Statement> handler = body.handler();
    return handler == null
        ? actions
        : List.of(
            new Action.Guarded(
                actions, new Statements(site, result, false, true).sequence(handler)));
  }

  private List<Action> sequence(List<Statement> statements) {
    var actions = new ArrayList<Action>();
    for (Statement statement : statements) {
      if (placeOf(statement) instanceof Span span) {
        actions.add(new Action.At(span));
      }
      actions.addAll(check(statement));
    }
    return actions;
  }

  /** Null for a statement that starts with no code of its own. */
  private static @Nullable Span placeOf(Statement statement) {
    return switch (statement) {
      case Statement.Assignment it -> it.target().span();
      case Statement.Invocation it -> it.call().span();
      case Statement.Case it -> it.selector().span();
      case Statement.While it -> it.condition().span();
      case Statement.For it -> it.control().span();
      case Statement.With it -> it.record().span();
      case Statement.Exit it -> it.span();
      case Statement.Retry it -> it.span();
      case Statement.Return it -> it.span();
      case Statement.If _, Statement.Repeat _, Statement.Loop _ -> null;
    };
  }

  private List<Action> check(Statement statement) {
    Expressions expressions = site.expressions();
    return switch (statement) {
      case Statement.Assignment assignment -> {
        Term target = expressions.variable(assignment.target());
        yield List.of(
            new Action.Assign(
                target instanceof Term.Use ? target : site.addressed(target),
                expressions.value(assignment.value(), target.type()),
                assignment.value().span()));
      }
      case Statement.Invocation invocation -> new Calls(site).statement(invocation.call());
      case Statement.If choice ->
          List.of(
              new Action.If(
                  choice.branches().stream()
                      .map(
                          branch ->
                              new Action.Branch(
                                  expressions.condition(branch.condition()),
                                  sequence(branch.body()),
                                  branch.condition().span()))
                      .toList(),
                  sequence(choice.otherwise())));
      case Statement.Case choice -> List.of(caseStatement(choice));
      case Statement.While loop ->
          List.of(new Action.While(expressions.condition(loop.condition()), sequence(loop.body())));
      case Statement.Repeat loop ->
          List.of(
              new Action.Repeat(
                  sequence(loop.body()),
                  expressions.condition(loop.condition()),
                  loop.condition().span()));
      case Statement.Loop loop ->
          List.of(
              new Action.Loop(new Statements(site, result, true, inHandler).sequence(loop.body())));
      case Statement.For loop -> forStatement(loop);
      case Statement.With with -> withStatement(with);
      case Statement.Exit(Span span) ->
          inLoop ? List.of(new Action.Exit()) : misplaced(span, "EXIT stands only inside LOOP");
      case Statement.Retry(Span span) ->
          inHandler
              ? List.of(new Action.Retry())
              : misplaced(span, "RETRY stands only after EXCEPT");
      case Statement.Return exit -> returnStatement(exit);
    };
  }

  private List<Action> misplaced(Span span, String message) {
    site.error(Modula2Code.MISPLACED, span, message);
    return List.of();
  }

  private List<Action> returnStatement(Statement.Return exit) {
    Expression value = exit.value();
    if (result == null) {
      return value == null
          ? List.of(new Action.Return(null))
          : misplaced(value.span(), "only a function procedure returns a value");
    }
    return value == null
        ? misplaced(exit.span(), "this RETURN needs a value of type " + result.name())
        : List.of(new Action.Return(site.expressions().value(value, result)));
  }

  private Action caseStatement(Statement.Case choice) {
    Term selector = site.conversions().concrete(site.expressions().ordinal(choice.selector()));
    var labels = new Labels(site, selector.type());
    List<Action.Arm> arms =
        choice.arms().stream()
            .map(arm -> new Action.Arm(labels.add(arm.labels()), sequence(arm.body())))
            .toList();
    return new Action.Case(
        selector,
        arms,
        choice.otherwise() == null ? null : sequence(choice.otherwise()),
        choice.selector().span());
  }

  private List<Action> withStatement(Statement.With with) {
    Term record = site.expressions().value(with.record());
    if (!(record.type() instanceof DataType.RecordType)) {
      record = site.mismatch(with.record().span(), "a record", record.type());
    }
    var actions = new ArrayList<Action>();
    if (!(record instanceof Term.Use) && !record.isConstant()) {
      Variable reference = site.hidden("with", record.type(), true);
      actions.add(new Action.Bind(reference, site.addressed(record)));
      record = new Term.Use(reference, record.type());
    }
    actions.addAll(
        new Statements(site.within(record), result, inLoop, inHandler).sequence(with.body()));
    return actions;
  }

  /** The bounds are fixed on entry, and must suit the control variable only if the body runs. */
  private List<Action> forStatement(Statement.For loop) {
    Term control = site.expressions().variable(loop.control());
    if (!(control.type() instanceof DataType.Ordinal)) {
      control =
          site.mismatch(loop.control().span(), "a variable of an ordinal type", control.type());
    }
    var actions = new ArrayList<Action>();
    Term first = bound(loop.first(), control.type(), actions);
    Term last = bound(loop.last(), control.type(), actions);
    BigInteger step = step(loop.step());
    List<Action> body = sequence(loop.body());
    if (!(control.type() instanceof DataType.Ordinal type)
        || first.type() == DataType.INVALID
        || last.type() == DataType.INVALID) {
      return List.of();
    }
    Term runs =
        new Operators(site)
            .compare(step.signum() > 0 ? Operator.AT_MOST : Operator.AT_LEAST, first, last);
    if (runs instanceof Term.Whole(BigInteger truth, _) && truth.signum() == 0) {
      return actions;
    }
    // Unless every value is visited, the last one may lie short of a limit that is out of range.
    DataType.Ordinal limitType = step.abs().equals(BigInteger.ONE) ? type : type.base();
    var start =
        new Action.Assign(
            control,
            site.conversions().checked(first, type, loop.first().span()),
            loop.first().span());
    var count =
        new Action.Count(
            control, site.conversions().checked(last, limitType, loop.last().span()), step, body);
    actions.add(
        new Action.If(
            List.of(new Action.Branch(runs, List.of(start, count), loop.control().span())),
            List.of()));
    return actions;
  }

  private Term bound(Expression expression, DataType control, List<Action> actions) {
    Term value = site.expressions().ordinal(expression);
    if (!(control instanceof DataType.Ordinal to)
        || !(value.type() instanceof DataType.Ordinal from)) {
      return Term.INVALID;
    }
    if (from.base() != to.base() && !(from.isNumeric() && to.isNumeric())) {
      return site.mismatch(expression.span(), to.name(), from);
    }
    if (value.isConstant()) {
      return value;
    }
    // So `FOR i := 0 TO HIGH(a) - 1` runs no times, and not four billion, if HIGH(a) is 0.
    value =
        site.conversions()
            .adapted(
                value,
                from,
                value instanceof Term.Operation && site.types().word > 2
                    ? site.types().integer
                    : to);
    var fixed = new Term.Use(site.hidden("bound", value.type(), false), value.type());
    actions.add(new Action.Assign(fixed, value, null));
    return fixed;
  }

  private BigInteger step(@Nullable Expression expression) {
    if (expression == null
        || !(site.expressions().ordinalConstant(expression)
            instanceof Term.Whole(BigInteger step, _))) {
      return BigInteger.ONE;
    }
    if (step.signum() == 0) {
      site.error(Modula2Code.OUT_OF_RANGE, expression.span(), "the step of FOR cannot be zero");
    }
    return step;
  }
}
