package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the lines of a block out of the input, and plays them back. */
final class Bodies {
  /** Decides the rounds of a body. */
  interface Rounds {
    /** The arguments of a round, counted from 0; null if there is no such round. */
    @Nullable Map<String, String> arguments(long round);
  }

  /** A repeat is left after so many failed statements, since its further rounds would fail too. */
  private static final int MAX_MISTAKES = 50;

  private final Gather gather;

  Bodies(Gather gather) {
    this.gather = gather;
  }

  /** The lines up to the end of the block that a statement opens. */
  List<Text> capture(Statement opening, String closer) {
    var lines = new ArrayList<Text>();
    int depth = 1;
    for (Text line = gather.nextLine(); line != null; line = gather.nextLine()) {
      for (Text rest = line; rest != null; ) {
        Statement statement = gather.statements.first(rest);
        Text after = statement.next() < 0 ? null : line.part(statement.next(), line.end());
        depth += nesting(statement.directive(), opening.directive() == Directive.TEST);
        if (depth == 0) {
          Text before = line.part(line.start(), statement.body().start());
          if (!before.after(before.start()).isEmpty()) {
            lines.add(before);
          }
          gather.inputs.top().rest = after;
          return lines;
        }
        rest = after;
      }
      lines.add(line);
    }
    throw new Refusal(Gather.neverClosed(opening.whole(), closer));
  }

  private int nesting(@Nullable Directive directive, boolean inTest) {
    if (directive == null) {
      return 0;
    } else if (inTest) {
      return directive == Directive.END_TEST ? -1 : 0;
    }
    // In our dialect, a plain `end` closes a macro, a structure or an enumeration.
    boolean endCloses = gather.syntax.is(Dialect.OPWRIGHT);
    return switch (directive) {
      case END_BODY -> -1;
      case STRUCT, ENUM -> endCloses ? 1 : 0;
      case END, END_STRUCT, END_ENUM -> endCloses ? -1 : 0;
      default -> directive.opensBody() ? 1 : 0;
    };
  }

  /** Reads the lines once for each round. {@code count} numbers a macro's use; -1 for a repeat. */
  void play(List<Text> lines, Trail trail, long count, Rounds rounds) {
    Map<String, String> first = rounds.arguments(0);
    if (first != null && !lines.isEmpty()) {
      gather.inputs.push(new BodyInput(lines, trail, count, rounds, first));
    }
  }

  /** The lines of a macro or a repeat. Each round has local labels of its own. */
  final class BodyInput extends Inputs.Input {
    private final List<Text> lines;
    private final long count;
    private final Rounds rounds;
    private final Names.@Nullable Locals outside = gather.names.locals;
    private final int earlierMistakes = gather.mistakes;
    private Map<String, String> arguments;
    private long round;
    private int next;

    BodyInput(List<Text> lines, Trail trail, long count, Rounds rounds, Map<String, String> first) {
      super(trail);
      this.lines = lines;
      this.count = count;
      this.rounds = rounds;
      this.arguments = first;
      gather.names.locals = new Names.Locals(outside, true);
    }

    boolean isMacro() {
      return count >= 0;
    }

    @Override
    @Nullable Text nextLine(Diagnostic.@Nullable Related scope) {
      if (next == lines.size()) {
        return null;
      }
      Text written = lines.get(next++);
      var line = new Text(written.origin().within(trail, scope), written.start(), written.end());
      return arguments.isEmpty() && !isMacro()
          ? line
          : gather.substitution.applyArguments(line, arguments, count);
    }

    @Override
    boolean repeat() {
      gather.names.locals = outside;
      boolean hopeless = gather.mistakes - earlierMistakes >= MAX_MISTAKES;
      Map<String, String> following = hopeless ? null : rounds.arguments(++round);
      if (following != null) {
        arguments = following;
        next = 0;
        gather.names.locals = new Names.Locals(outside, true);
      }
      return following != null;
    }

    @Override
    void close() {
      gather.names.locals = outside;
    }
  }
}
