package dev.opwright.assembler.program;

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
    return bounds == null ? place : place.part(bounds.start(), bounds.end());
  }
}
