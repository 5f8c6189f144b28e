package dev.opwright.assembler.emit;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Evaluator;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Words the failure of an assertion, whether it was checked in the build or in a test. */
public final class Assertions {
  private Assertions() {}

  public static Diagnostic failure(
      Evaluator evaluator,
      Text place,
      Expression condition,
      AsmCode code,
      @Nullable String message) {
    Expression failing = condition;
    while (failing instanceof Expression.Infix(Operator operator, var left, var right)
        && operator == Operator.BOTH) {
      failing = evaluator.evaluate(left) == 0 ? left : right;
    }
    String values = "";
    if (failing instanceof Expression.Infix(Operator operator, var left, var right)
        && operator.compares()) {
      String relation =
          switch (operator) {
            case LESS -> "less than ";
            case LESS_OR_EQUAL -> "at most ";
            case GREATER -> "more than ";
            case GREATER_OR_EQUAL -> "at least ";
            case NOT_EQUAL -> "anything but ";
            default -> "";
          };
      values =
          ": expected %s%s, actual %s"
              .formatted(
                  relation,
                  Arithmetic.show(evaluator.evaluate(right)),
                  Arithmetic.show(evaluator.evaluate(left)));
    }
    return place.finding(
        code, (message != null ? message : "assertion " + place.quoted() + " fails") + values);
  }
}
