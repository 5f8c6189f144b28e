package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** The directives that reserve room, or fill it with one value. */
public final class Reservations {
  /** {@code ds COUNT[, VALUE]}, whose count may use no name further down. */
  public static final Directive SPACE = Data.of(new Space(false, false));

  /** The same, where it may. */
  public static final Directive LATE_SPACE = Data.of(new Space(true, false));

  /** The same with any values and strings, of which the last fills the rest. */
  public static final Directive BLOCK = Data.of(new Space(true, true));

  record Space(boolean takesLaterNames, boolean takesList) implements Directive.Action {
    @Override
    public void run(Statement statement, Context context) {
      List<Text> operands = context.operands(statement, 1, takesList ? Integer.MAX_VALUE : 2);
      List<Text> items = operands.subList(1, operands.size());
      List<Expression> values =
          takesList ? Data.valuesOf(items, context) : items.stream().map(context::parse).toList();
      Text written = operands.getFirst();
      Expression count = count(context.forecasts.settled(written, context.parse(written)), context);
      if (!takesLaterNames) {
        context.requireDefined(written, count, statement.word());
      }
      if (values.size() > 1) {
        if (count instanceof Literal(long cells) && cells < values.size()) {
          throw written.mistake(
              AsmCode.OUT_OF_RANGE, "this block is shorter than its " + values.size() + " values");
        }
        values.subList(0, values.size() - 1).forEach(it -> context.out.value(written, it, 1));
        count = count(new Infix(Operator.SUBTRACT, count, new Literal(values.size() - 1)), context);
      }
      context.out.fill(written, count, values.isEmpty() ? Expression.ZERO : values.getLast(), 1);
    }
  }

  private Reservations() {}

  /** A count, as a number if it is known by now. The evaluator keeps its marks. */
  public static Expression count(Expression count, Context context) {
    long known = context.evaluator.decide(count);
    return context.evaluator.hasValue() ? new Literal(known) : count;
  }
}
