package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Values that a line needs now, though only later lines give them. Each is taken from the previous
 * reading, as an assembler with several passes does, and the source is read until none changes.
 */
public final class Forecasts {
  /** A place in a source, and how often it has asked before. */
  private record Key(String source, int offset, int round) {}

  private record Question(Key key, long assumed, LongSupplier answer) {}

  /** Whether origins and the sizes of blocks are forecast too, so that every address is known. */
  public boolean settlesAddresses;

  private final Context context;
  private final List<Question> questions = new ArrayList<>();
  private final Map<Key, Integer> rounds = new HashMap<>();

  Forecasts(Context context) {
    this.context = context;
  }

  /** What {@code answer} will give at the end of the object; in the first reading, a guess. */
  public long of(Text place, long guess, LongSupplier answer) {
    String source = place.origin().source().name();
    int offset = place.origin().sourceOffset(place.start());
    var key = new Key(source, offset, rounds.merge(new Key(source, offset, 0), 1, Integer::sum));
    long assumed = context.premises.forecasts().getOrDefault(key, guess);
    questions.add(new Question(key, assumed, answer));
    return assumed;
  }

  /** The same for an expression with a name that is not yet defined. */
  long of(Text written, Expression expression, long guess) {
    return of(
        written,
        guess,
        () -> {
          long value = context.evaluator.decide(expression);
          if (context.evaluator.missing() instanceof Binding name && !name.isDefined()) {
            throw written.mistake(AsmCode.UNKNOWN_NAME, "`" + name.text() + "` is not defined");
          } else if (!context.evaluator.hasValue()) {
            context.requireDefined(written, expression, written);
            throw written.mistake(
                AsmCode.UNSETTLED,
                "this value is needed now, but it depends on an address that is not yet settled");
          }
          return value;
        });
  }

  /** An origin or a size, as a number if {@link #settlesAddresses} and it has a later name. */
  public Expression settled(Text written, Expression expression) {
    long guess = settlesAddresses ? context.evaluator.decide(expression) : 0;
    return settlesAddresses && context.evaluator.missing() != null
        ? new Literal(of(written, expression, Math.max(0, guess)))
        : expression;
  }

  void finish() {
    var found = new HashMap<Object, Long>();
    boolean held = true;
    for (Question question : questions) {
      try {
        long value = question.answer.getAsLong();
        found.put(question.key, value);
        held &= value == question.assumed;
      } catch (Refusal refusal) {
        context.findings.addAll(refusal.findings());
      }
    }
    if (!held) {
      context.revise(
          new Premises(context.premises.processor(), context.premises.usedNames(), found));
    }
  }
}
