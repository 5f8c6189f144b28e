package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * {@code EXIST}: whether a name is defined anywhere. A name further down becomes a premise, and the
 * sources are read again.
 */
final class Existence implements Context.State {
  private record Question(Text word, Binding name, boolean assumed) {}

  private final List<Question> questions = new ArrayList<>();

  /** A premise is this and then, for a constant, its value. */
  private static String keyOf(Binding name) {
    return "exists " + name.text() + "=";
  }

  static Expression exists(Text word, Context context) {
    Binding name = context.names.peek(context.name(word));
    if (name.resolved().isDefined()) {
      return Functions.truth(true, context);
    }
    String key = keyOf(name);
    String value =
        context.premises().usedNames().stream()
            .filter(it -> it.startsWith(key))
            .map(it -> it.substring(key.length()))
            .findFirst()
            .orElse(null);
    if (value != null && !value.isEmpty()) {
      // In `IFN EXIST x`, the definition is now skipped, and x keeps its value of the first
      // reading.
      Binding kept = context.out.name(name.text());
      kept.hidden = true;
      context.out.define(kept, word, new Literal(Long.parseLong(value)), Symbol.Kind.CONSTANT);
      name.resolved().outer = kept;
    }
    context
        .state(Existence.class, Existence::new)
        .questions
        .add(new Question(word, name, value != null));
    return Functions.truth(value != null, context);
  }

  @Override
  public void endOfObject(Context context) {
    var premises = new HashSet<>(context.premises().usedNames());
    for (Question question : questions) {
      Binding name = question.name.resolved();
      // A variable that is read early gets a new binding when it is assigned.
      boolean defined = name.isDefined() || context.names.peekGlobal(name.text()).isDefined();
      if (defined && !question.assumed) {
        premises.add(
            keyOf(question.name)
                + (name.value instanceof Literal(long value) && !name.hidden ? value : ""));
      } else if (!defined && question.assumed) {
        context.report(
            question
                .word
                .finding(
                    AsmCode.CIRCULAR,
                    question.word.quoted() + " is defined only if it does not exist")
                .withHelp("guard it with `IFNDEF` and `DEFINE`"));
      }
    }
    context.revise(context.premises().withUsedNames(premises));
  }
}
