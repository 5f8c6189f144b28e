package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the members of {@code enum NAME [FIRST[, STEP]]}. */
public final class Enumerations implements Context.State {
  public static final Directive ENUM = Directive.of(Enumerations::open, Trait.ALONE);
  public static final Directive END =
      Directive.of(
          (statement, _) -> {
            throw statement.unopened("enum");
          },
          Trait.ALONE);

  private @Nullable Text opening;
  private String prefix = "";
  private long next;
  private long step;

  private static void open(Statement statement, Context context) {
    Enumerations state = context.state(Enumerations.class, Enumerations::new);
    state.opening = statement.body();
    state.next = 0;
    state.step = 1;
    context.divert(state::read);
    Text name = context.syntax.firstWord(statement.operands());
    state.prefix = name.isEmpty() ? "" : context.name(name) + ".";
    List<Text> numbers = Structures.afterName(statement, 2, context);
    state.next = numbers.isEmpty() ? 0 : context.decide(numbers.getFirst(), statement);
    state.step = numbers.size() < 2 ? 1 : context.decide(numbers.get(1), statement);
  }

  private void read(Statement statement, Context context) {
    if (Structures.closes(statement, END)) {
      opening = null;
      context.divert(null);
      return;
    }
    for (Text written : context.syntax.split(statement.whole())) {
      Text name = context.syntax.firstWord(written);
      Text rest = written.after(name.end());
      if (rest.first() == '=') {
        next = context.decide(rest.after(rest.start() + 1), name);
      } else if (!rest.isEmpty()) {
        throw written.mistake(
            AsmCode.SYNTAX,
            "expected a name, and perhaps `=` and a value",
            "an enumeration ends with `ende`");
      }
      if (!written.isEmpty()) {
        Assignments.constant(prefix + context.name(name), name, next, context);
        next += step;
      }
    }
  }

  @Override
  public void endOfSource(Context context) {
    if (opening != null) {
      context.report(Statement.neverClosed(opening, "ende"));
      opening = null;
      context.divert(null);
    }
  }
}
