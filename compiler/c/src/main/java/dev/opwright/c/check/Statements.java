package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Scopes;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.syntax.Statement;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the statements of one function. */
final class Statements {
  final Symbol symbol;
  final Shape.Signature signature;
  final Jumps jumps;
  boolean returnsTwice;

  private final Context context;
  private final Expressions expressions;
  private Action.@Nullable Label breakTarget;
  private Action.@Nullable Label continueTarget;
  private @Nullable Cases cases;

  Statements(Context context, Symbol symbol, Shape.Signature signature) {
    this.context = context;
    this.expressions = context.expressions;
    this.symbol = symbol;
    this.signature = signature;
    this.jumps = new Jumps(context.reporter);
  }

  /** The body, whose scope is that of the parameters, and is open. */
  Action body(Statement.Compound body) {
    Action.Guard outer = jumps.openBlock();
    List<Action> code = items(body.items());
    code.add(jumps.closeBlock(outer));
    jumps.finish();
    return new Action.Group(code);
  }

  private List<Action> items(List<Statement> items) {
    var code = new ArrayList<Action>(items.size() + 1);
    for (Statement item : items) {
      code.add(check(item));
    }
    return code;
  }

  private Action.@Nullable Guard open() {
    context.openScope();
    return jumps.openBlock();
  }

  private Action close(Action.@Nullable Guard outer) {
    for (Scopes.Entry<Binding> entry : context.closeScope()) {
      if (entry.value() instanceof Binding.Entity(_, Symbol local)
          && local.storage.compareTo(Symbol.Storage.LOCAL) <= 0) {
        context.usage.finish(local, false);
      }
    }
    return jumps.closeBlock(outer);
  }

  private Action check(Statement statement) {
    Token at = statement.at();
    return switch (statement) {
      case Statement.Evaluate evaluate -> evaluate(at, evaluate.expression());
      case Statement.Declare declare -> declare(declare.declaration());
      case Statement.Compound compound -> {
        Action.Guard outer = open();
        List<Action> code = items(compound.items());
        code.add(close(outer));
        yield new Action.Group(code);
      }
      case Statement.If choice -> conditional(choice);
      case Statement.Return exit -> exit(at, exit.value());
      case Statement.Loop loop -> loop(loop);
      case Statement.Goto _ -> jump(at);
      case Statement.Labelled labelled ->
          new Action.Group(List.of(marks(labelled), check(labelled.body())));
      case Statement.Switch select -> select(select);
      case Statement.Empty _ -> Action.NOTHING;
      case Statement.ComputedGoto jump ->
          new Action.ComputedGoto(
              at,
              context.conversions.assigned(
                  expressions.value(jump.address()),
                  context.types.pointerTo(CType.VOID.with(CType.CONST)),
                  "the target"));
      case Statement.LocalLabels labels -> {
        labels.names().forEach(jumps::declareLocal);
        yield Action.NOTHING;
      }
      case Statement.Asm code -> AsmOperands.check(code, context);
    };
  }

  private Action evaluate(Token at, Expression expression) {
    Term term = expressions.effect(expression);
    if (term instanceof Term.Assign(_, _, Term.Name variable, _)) {
      context.usage.onlySet(variable.symbol());
    }
    return new Action.Evaluate(at, term);
  }

  private Action declare(Declaration declaration) {
    var code = new ArrayList<Action>(1);
    if (declaration instanceof Declaration.Names names) {
      context.declarations.declare(names, code);
    } else if (declaration instanceof Declaration.StaticAssertion assertion) {
      context.declarations.assertion(assertion);
    }
    return new Action.Group(code);
  }

  /** A statement expression has the value of its last statement. */
  Term braced(Expression.Braced braced) {
    Token at = braced.at();
    Action.Guard outer = open();
    jumps.guard(at, null, null);
    List<Statement> items = braced.body().items();
    List<Action> code = items(items.subList(0, Math.max(0, items.size() - 1)));
    Statement last = items.isEmpty() ? new Statement.Empty(at) : items.getLast();
    if (last instanceof Statement.Labelled labelled) {
      code.add(marks(labelled));
      last = labelled.body();
    }
    Term value = new Term.Convert(CType.VOID, at, context.integer(at, 0));
    if (last instanceof Statement.Evaluate evaluate) {
      value = expressions.value(evaluate.expression());
    } else {
      code.add(check(last));
    }
    return new Term.Braced(value.type(), at, new Action.Group(code), value, close(outer));
  }

  private Action conditional(Statement.If choice) {
    Reporter reporter = context.reporter;
    if (choice.no() == null && choice.yes() instanceof Statement.If inner && inner.no() != null) {
      reporter.warn(
          Warning.PARENTHESES,
          choice.at(),
          "the `else` below belongs to the inner `if`, not to this one",
          "add braces");
    }
    if ((choice.no() == null ? choice.yes() : choice.no()) instanceof Statement.Empty empty) {
      reporter.warn(Warning.EMPTY_BODY, empty.at(), "this branch is a lone `;`");
    }
    Term test = expressions.test(choice.test());
    Action yes = branch(choice.yes(), test, true);
    return new Action.If(
        choice.at(),
        test,
        yes,
        choice.no() == null ? Action.NOTHING : branch(choice.no(), test, false));
  }

  /** A branch that a constant rules out gets no warnings about its values. */
  private Action branch(Statement statement, Term test, boolean takenIf) {
    int dead = test.isConstant() && Folding.truth(test) != takenIf ? 1 : 0;
    context.unevaluated += dead;
    Action action = check(statement);
    context.unevaluated -= dead;
    return action;
  }

  private Action loop(Statement.Loop loop) {
    Token at = loop.at();
    Action.Guard outer = open();
    Action start = loop.start() == null ? Action.NOTHING : check(loop.start());
    if (loop.start()
            instanceof Statement.Declare(Token first, Declaration.Names(Specifiers specifiers, _))
        && (specifiers.has(Kind.STATIC)
            || specifiers.has(Kind.EXTERN)
            || specifiers.has(Kind.TYPEDEF))
        && !context.options.standard().isC23()) {
      context.reporter.error(
          CCode.BAD_DECLARATION, first, "a `for` can declare only automatic variables");
    }
    boolean testsFirst = !at.is(Kind.DO);
    // The first test comes before anything that the loop sets.
    Term test =
        loop.test() != null && testsFirst ? expressions.test(loop.test()) : context.integer(at, 1);
    context.usage.nestLoops(1);
    Action.Label next = jumps.label("next");
    Action.Label exit = jumps.label("exit");
    Action.Label outerBreak = breakTarget;
    Action.Label outerContinue = continueTarget;
    breakTarget = exit;
    continueTarget = next;
    Action body = check(loop.body());
    breakTarget = outerBreak;
    continueTarget = outerContinue;
    Action step = loop.step() == null ? Action.NOTHING : evaluate(loop.step().at(), loop.step());
    test = loop.test() != null && !testsFirst ? expressions.test(loop.test()) : test;
    context.usage.nestLoops(-1);
    return new Action.Group(
        List.of(
            start, new Action.Loop(at, test, testsFirst, body, step, next, exit), close(outer)));
  }

  private Action select(Statement.Switch select) {
    Term written = expressions.value(select.value());
    Term value =
        written.type().isInteger() || written.type().isError()
            ? context.conversions.promote(written)
            : context.error(
                CCode.MISMATCH,
                written.at(),
                "a switch takes an integer, not " + written.type().quoted());
    var own = new Cases(context, written.type(), value.type(), jumps.guard);
    Action.Label exit = jumps.label("exit");
    Cases outerCases = cases;
    Action.Label outerBreak = breakTarget;
    cases = own;
    breakTarget = exit;
    Action body = check(select.body());
    cases = outerCases;
    breakTarget = outerBreak;
    return new Action.Select(
        select.at(),
        value,
        own.finish(select.at()),
        own.otherwise == null ? exit : own.otherwise,
        body,
        exit);
  }

  private Action marks(Statement.Labelled labelled) {
    var code = new ArrayList<Action>(1);
    Action.Label shared = null;
    for (Statement.Mark mark : labelled.marks()) {
      if (mark.at().is(Kind.NAME)) {
        context.usage.passLabel();
        code.add(
            new Action.Mark(
                jumps.define(
                    mark.at(),
                    context
                        .attributes
                        .read(mark.attributes(), new Traits())
                        .has(Traits.Flag.UNUSED))));
      } else if (cases == null) {
        context.reporter.error(
            CCode.MISPLACED, mark.at(), "this " + mark.at().quoted() + " is in no switch");
      } else {
        if (shared == null) {
          shared = jumps.label("case");
          code.add(new Action.Mark(shared));
        }
        cases.add(mark, shared, jumps);
      }
    }
    return new Action.Group(code);
  }

  private Action jump(Token at) {
    if (at.is(Kind.NAME)) {
      return jumps.jump(at);
    }
    Action.Label target = at.is(Kind.BREAK) ? breakTarget : continueTarget;
    if (target == null) {
      context.reporter.error(
          CCode.MISPLACED,
          at,
          "this " + at.quoted() + " is in no loop" + (at.is(Kind.BREAK) ? " or switch" : ""));
      return Action.NOTHING;
    }
    return new Action.Goto(at, target, jumps.guard);
  }

  private Action exit(Token at, @Nullable Expression expression) {
    CType result = signature.result();
    String name = "`" + symbol.name + "`";
    Term value = expression == null ? null : expressions.value(expression);
    if (value == null) {
      if (!result.isVoid() && !result.isError()) {
        context.reporter.warn(
            Warning.RETURN_MISMATCH,
            at,
            name + " returns " + result.quoted() + ", but no value is given");
      }
    } else if (!result.isVoid()) {
      value = context.conversions.assigned(value, result, "the result of " + name);
      Lints.checkReturned(value, context.reporter);
    } else if (!value.type().isVoid() && !value.type().isError()) {
      context.reporter.warn(
          Warning.RETURN_MISMATCH, at, name + " returns `void`, but a value is given");
    }
    return new Action.Return(at, value, jumps.guard);
  }
}
