package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** The directives that reserve room, or fill it with one value. */
public final class Reservations {
  /** {@code ds COUNT[, VALUE]}, whose count may use no name further down. */
  public static final Directive SPACE = Data.of(new Space(false));

  /** The same, where it may. */
  public static final Directive LATE_SPACE = Data.of(new Space(true));

  record Space(boolean takesLaterNames) implements Directive.Action {
    @Override
    public void run(Statement statement, Context context) {
      List<Text> operands = context.operands(statement, 1, 2);
      Expression value = operands.size() > 1 ? context.parse(operands.get(1)) : Expression.ZERO;
      Text written = operands.getFirst();
      Expression count = count(context.parse(written), context);
      if (!takesLaterNames) {
        context.requireDefined(written, count, statement.word());
      }
      context.out.fill(written, count, value, 1);
    }
  }

  private Reservations() {}

  /** A count, as a number if it is known by now. The evaluator keeps its marks. */
  public static Expression count(Expression count, Context context) {
    long known = context.evaluator.decide(count);
    return context.evaluator.hasValue() ? new Literal(known) : count;
  }
}
