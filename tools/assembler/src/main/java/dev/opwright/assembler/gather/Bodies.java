package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Takes the lines of a block out of the input, and plays them back. */
public final class Bodies {
  /** Decides the rounds of a body. */
  public interface Rounds {
    /** The arguments of a round, counted from 0; null if there is no such round. */
    @Nullable Map<String, String> arguments(long round);
  }

  /** A repeat is left after so many failed statements, since its further rounds would fail too. */
  private static final int MAX_MISTAKES = 50;

  private Bodies() {}

  /** The lines up to the end of the macro or the repeat that a statement opens. */
  public static List<Text> capture(Statement opening, String closer, Context context) {
    return capture(
        opening,
        closer,
        context,
        it ->
            it.has(Trait.OPENS_BODY)
                ? 1
                : it.has(Trait.CLOSES_BODY) || it.has(Trait.CLOSES_ANY) ? -1 : 0);
  }

  /**
   * The same for any block. {@code nesting} is 1 for a directive that opens one, and -1 for its
   * end.
   */
  public static List<Text> capture(
      Statement opening, String closer, Context context, ToIntFunction<Directive> nesting) {
    var lines = new ArrayList<Text>();
    int depth = 1;
    for (Text line = context.nextLine(); line != null; line = context.nextLine()) {
      for (Text rest = line; rest != null; ) {
        Statement statement = context.statements.first(rest);
        Text after = statement.next() < 0 ? null : line.part(statement.next(), line.end());
        depth +=
            statement.directive() instanceof Directive directive
                ? nesting.applyAsInt(directive)
                : 0;
        if (depth == 0) {
          Text before = line.part(line.start(), statement.body().start());
          if (!before.after(before.start()).isEmpty()) {
            lines.add(before);
          }
          context.inputs.top().rest = after;
          if (!statement.operands().isEmpty()) {
            context.report(
                statement
                    .operands()
                    .finding(AsmCode.SYNTAX, statement.word().quoted() + " takes no operands"));
          }
          return lines;
        }
        rest = after;
      }
      lines.add(line);
    }
    throw new Refusal(Statement.neverClosed(opening.whole(), closer));
  }

  /** Reads the lines once for each round. {@code count} numbers a macro's use; -1 for a repeat. */
  public static void play(
      List<Text> lines, Trail trail, long count, Rounds rounds, Context context) {
    Map<String, String> first = rounds.arguments(0);
    if (first != null && !lines.isEmpty()) {
      open(new BodyInput(new Body(lines), trail, count, rounds, context), first);
    }
  }

  /** Reads a macro's lines once. */
  static void call(
      Body body, Map<String, String> arguments, Trail trail, long count, Context context) {
    if (body.lines.length > 0) {
      open(new BodyInput(body, trail, count, null, context), arguments);
    }
  }

  private static void open(BodyInput input, Map<String, String> arguments) {
    input.context.inputs.push(input);
    input.start(arguments);
  }

  /**
   * Leaves the innermost body; with {@code wholeMacro}, the innermost macro and the repeats in it.
   *
   * @return false if no body is open
   */
  public static boolean exit(boolean wholeMacro, Context context) {
    var left = new ArrayList<InputStack.Input>();
    for (InputStack.Input input : context.inputs.all()) {
      if (!(input instanceof BodyInput body)) {
        break;
      }
      left.add(input);
      if (body.count >= 0 || !wholeMacro) {
        left.forEach(it -> it.ended = true);
        return true;
      }
    }
    if (!left.isEmpty()) {
      left.getFirst().ended = true;
    }
    return !left.isEmpty();
  }

  /** The lines of a macro or a repeat. */
  static final class BodyInput extends InputStack.Input {
    private final Body body;
    private final long count;
    private final @Nullable Rounds rounds;
    private final Context context;
    private final Names.@Nullable Locals outside;
    private final Map<String, String> outerArguments;
    private final int earlierMistakes;

    /** Null in a repeat that has none. */
    private Body.@Nullable Arguments arguments;

    private @Nullable Origin written;
    private @Nullable Origin played;
    private long round;
    private int next;

    BodyInput(Body body, Trail trail, long count, @Nullable Rounds rounds, Context context) {
      super(trail);
      this.body = body;
      this.count = count;
      this.rounds = rounds;
      this.context = context;
      this.outside = context.names.locals;
      this.outerArguments = context.substitution.arguments;
      this.earlierMistakes = context.mistakes;
    }

    private void start(Map<String, String> values) {
      arguments = count < 0 && values.isEmpty() ? null : body.take(values, context);
      next = 0;
      MacroRule rule = context.dialect.macros;
      if (count >= 0 || rule.repeatsHaveLocals()) {
        context.names.locals = new Names.Locals(outside, true);
      }
      if (count >= 0 && rule.argumentsAreDefines()) {
        context.substitution.arguments = values;
      }
    }

    @Override
    @Nullable Text nextLine(Diagnostic.@Nullable Related scope) {
      if (next == body.lines.length) {
        return null;
      }
      Text source = body.lines[next++];
      Origin origin =
          (source.origin() == written && played != null ? played : source.origin())
              .within(trail, scope);
      written = source.origin();
      played = origin;
      var line = new Text(origin, source.start(), source.end());
      return arguments == null ? line : body.expand(next - 1, line, arguments, count, context);
    }

    @Override
    boolean repeat() {
      close();
      boolean hopeless = context.mistakes - earlierMistakes >= MAX_MISTAKES;
      Map<String, String> following = hopeless || rounds == null ? null : rounds.arguments(++round);
      if (following != null) {
        start(following);
      }
      return following != null;
    }

    @Override
    void close() {
      context.names.locals = outside;
      context.substitution.arguments = outerArguments;
    }

    @Override
    boolean isRepeat() {
      return count < 0;
    }
  }
}
