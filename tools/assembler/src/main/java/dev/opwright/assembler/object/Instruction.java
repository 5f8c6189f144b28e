package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Match;
import org.jspecify.annotations.Nullable;

/**
 * A matched statement whose bytes are still open.
 *
 * @param sample bytes whose encoding it must have, if the source forces one
 */
@SuppressWarnings("ArrayRecordComponent")
public record Instruction(
    Text place, Match match, Expression[] arguments, byte @Nullable [] sample) {
  /** Adds to the evaluator's marks. */
  public long[] values(Evaluator evaluator) {
    long[] values = new long[arguments.length];
    for (int at = 0; at < values.length; at++) {
      values[at] = evaluator.value(arguments[at]);
    }
    return values;
  }

  /** Where an argument stands; the whole statement for -1. */
  public Text placeOf(int argument) {
    Match.Argument bounds = argument < 0 ? null : match.arguments().get(argument);
    return bounds == null || place.isEmpty() ? place : place.part(bounds.start(), bounds.end());
  }

  /** What the last modifier among its operands was given, as {@code x} in {@code %hi(x)}. */
  @Nullable Expression modifierArgument() {
    Expression found = null;
    for (Expression argument : arguments) {
      found = modifierArgument(argument, found);
    }
    return found;
  }

  private static @Nullable Expression modifierArgument(
      Expression expression, @Nullable Expression earlier) {
    if (expression instanceof Literal || expression instanceof Use) {
      return earlier;
    }
    if (expression instanceof Expression.Modified use && !use.modifier().looksAtLabel()) {
      return use.of();
    }
    Expression found = earlier;
    for (Expression part : expression.parts()) {
      found = modifierArgument(part, found);
    }
    return found;
  }
}
