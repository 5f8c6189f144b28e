package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Candidates;
import dev.opwright.isa.encode.Match;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A matched statement whose bytes are still open. A long source keeps very many, and most have one
 * operand, which is a name. Such a one is a single object, and gives its parts on demand.
 */
public final class Instruction {
  /** What a statement has that is not of the usual kind. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Parts(Match match, Expression[] arguments, byte @Nullable [] sample) {}

  private final Origin origin;
  private final int start;
  private final int end;
  private final Candidates candidates;
  private final Set<String> optionsOff;

  // The only operand: where it stands, and the name or else the expression that it is.
  private final int operandStart;
  private final int operandEnd;
  private final @Nullable Name name;
  private final @Nullable Expression operand;

  private final @Nullable Parts parts;

  /** {@code sample} has bytes whose encoding it must have, if the source forces one. */
  public Instruction(Text place, Match match, Expression[] arguments, byte @Nullable [] sample) {
    origin = place.origin();
    start = place.start();
    end = place.end();
    candidates = match.candidates();
    optionsOff = match.optionsOff();
    Match.Argument only = arguments.length == 1 && sample == null ? match.arguments().get(0) : null;
    if (only == null || only.isFloat()) {
      operandStart = 0;
      operandEnd = 0;
      name = null;
      operand = null;
      parts = new Parts(match, arguments, sample);
      return;
    }
    operandStart = only.start();
    operandEnd = only.end();
    name = arguments[0] instanceof Use use && fillsOperand(use.written()) ? use.name() : null;
    operand = name == null ? arguments[0] : null;
    parts = null;
  }

  @SuppressWarnings("ReferenceEquality") // An equal origin only costs the short form.
  private boolean fillsOperand(@Nullable Text written) {
    return written != null
        && written.origin() == origin
        && written.start() == operandStart
        && written.end() == operandEnd;
  }

  public Text place() {
    return new Text(origin, start, end);
  }

  public Candidates candidates() {
    return candidates;
  }

  public Set<String> optionsOff() {
    return optionsOff;
  }

  public Match match() {
    return parts != null
        ? parts.match
        : new Match(
            candidates, List.of(new Match.Argument(operandStart, operandEnd, false)), optionsOff);
  }

  public byte @Nullable [] sample() {
    return parts == null ? null : parts.sample;
  }

  public Expression[] arguments() {
    return parts != null
        ? parts.arguments.clone()
        : new Expression[] {
          name != null ? new Use(name, placeOfOperand()) : Objects.requireNonNull(operand)
        };
  }

  /** The name that is its only operand; null if it has other operands. */
  public @Nullable Name onlyName() {
    return operand instanceof Use use ? use.name() : name;
  }

  /** Adds to the evaluator's marks. */
  public long[] values(Evaluator evaluator) {
    return values(evaluator, new long[1]);
  }

  /** The same, in an array of the caller's if it has one operand. */
  public long[] values(Evaluator evaluator, long[] one) {
    if (parts == null) {
      one[0] =
          name != null ? evaluator.value(name) : evaluator.value(Objects.requireNonNull(operand));
      return one;
    }
    long[] values = new long[parts.arguments.length];
    for (int at = 0; at < values.length; at++) {
      values[at] = evaluator.value(parts.arguments[at]);
    }
    return values;
  }

  /** Where an argument stands; the whole statement for -1. */
  public Text placeOf(int argument) {
    Match.Argument bounds = argument < 0 ? null : match().arguments().get(argument);
    return bounds == null || start >= end
        ? place()
        : new Text(origin, bounds.start(), bounds.end());
  }

  private Text placeOfOperand() {
    return new Text(origin, operandStart, operandEnd);
  }

  /** What the last modifier among its operands was given, as {@code x} in {@code %hi(x)}. */
  @Nullable Expression modifierArgument() {
    if (parts == null) {
      return operand == null ? null : modifierArgument(operand, null);
    }
    Expression found = null;
    for (Expression argument : parts.arguments) {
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
