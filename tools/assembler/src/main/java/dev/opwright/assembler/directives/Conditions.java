package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** The directives that choose which lines are read. */
public final class Conditions {
  /** Whether the lines after a statement are read. */
  public interface Test {
    boolean holds(Statement statement, Context context);

    default Test negated() {
      return (statement, context) -> !holds(statement, context);
    }
  }

  public static final Test NOT_ZERO =
      (statement, context) -> context.decide(statement.operands(), statement) != 0;

  /** The two operands are the same text, apart from their quotes. */
  public static final Test SAME_TEXT =
      (statement, context) -> {
        List<Text> sides = context.operands(statement, 2, 2);
        return context
            .strings
            .plain(sides.getFirst())
            .equals(context.strings.plain(sides.getLast()));
      };

  public static final Directive IF = when(NOT_ZERO);
  public static final Directive IF_ZERO = when(NOT_ZERO.negated());
  public static final Directive IF_DEFINED =
      when((statement, context) -> isDefined(statement.operands(), context)).with(Trait.VERBATIM);
  public static final Directive IF_UNDEFINED =
      when((statement, context) -> !isDefined(statement.operands(), context)).with(Trait.VERBATIM);
  public static final Directive IF_BLANK = when((statement, _) -> statement.operands().isEmpty());
  public static final Directive IF_NOT_BLANK =
      when((statement, _) -> !statement.operands().isEmpty());

  /** {@code .ifgt}, {@code .ifge}, {@code .iflt} and {@code .ifle}. */
  public static final Directive IF_SIGN = when(Conditions::hasSign);

  public static final Directive ELSE_IF = orWhen(NOT_ZERO);

  public static final Directive ELSE =
      Directive.of(
          (statement, context) -> {
            context.conditionals.branch(statement, null);
            context.noOperands(statement);
          },
          Trait.CONDITIONAL,
          Trait.NEUTRAL,
          Trait.ALONE);

  public static final Directive END_IF =
      ELSE.doing(
          (statement, context) -> {
            context.conditionals.close(statement);
            context.noOperands(statement);
          });

  /** Whether a name is used, above or below; without an operand, the last label. */
  public static final Test USED =
      (statement, context) -> context.state(Uses.class, Uses::new).isUsed(statement, context);

  /** The names that were taken for unused, which a later line may prove wrong. */
  private static final class Uses implements Context.State {
    private final List<Binding> assumedUnused = new ArrayList<>();

    boolean isUsed(Statement statement, Context context) {
      String last = context.names.lastLabel();
      Binding name =
          context.names.peek(
              statement.operands().isEmpty() && !last.isEmpty()
                  ? last
                  : context.name(statement.operands()));
      if (name.used || context.premises().usedNames().contains(name.text())) {
        return true;
      }
      assumedUnused.add(name);
      return false;
    }

    @Override
    public void endOfObject(Context context) {
      // A use in an inner scope counts for the outer name, even if no line has defined that.
      for (Binding name : context.out.names()) {
        for (Binding inner = name;
            name.used && !inner.isDefined() && inner.outer instanceof Binding outer;
            inner = outer) {
          outer.used = true;
        }
      }
      var used = new HashSet<>(context.premises().usedNames());
      assumedUnused.stream()
          .filter(name -> name.used || name.resolved().used)
          .forEach(name -> used.add(name.text()));
      context.revise(context.premises().withUsedNames(used));
    }
  }

  private Conditions() {}

  /** A directive that opens an {@code if} block. */
  public static Directive when(Test test) {
    return Directive.of(
        (statement, context) ->
            context.conditionals.open(statement, () -> test.holds(statement, context)),
        Trait.CONDITIONAL,
        Trait.NEUTRAL);
  }

  /** A directive that starts a further branch. */
  public static Directive orWhen(Test test) {
    return Directive.of(
        (statement, context) ->
            context.conditionals.branch(statement, () -> test.holds(statement, context)),
        Trait.CONDITIONAL,
        Trait.NEUTRAL);
  }

  private static boolean hasSign(Statement statement, Context context) {
    long value = context.decide(statement.operands(), statement);
    return value == 0
        ? statement.says("ifge") || statement.says("ifle")
        : (value > 0) == (statement.says("ifgt") || statement.says("ifge"));
  }

  /** Whether a word is a define, a macro, a label or a constant so far. */
  public static boolean isDefined(Text word, Context context) {
    String name = context.name(word);
    return context.substitution.isDefined(name)
        || context.macros.find(name) != null
        || context.names.peek(name).resolved().isDefined();
  }
}
