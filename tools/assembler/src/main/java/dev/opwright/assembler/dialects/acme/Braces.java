package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Bodies;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/** Takes the blocks that a statement opens out of the input, up to their closing braces. */
final class Braces {
  /** The operands before the first brace. */
  final Text head;

  private final Statement statement;
  private final Context context;

  /** What is left of the line. */
  private Text rest;

  Braces(Statement statement, Context context) {
    this.statement = statement;
    this.context = context;
    Text operands = statement.operands();
    // A colon has ended the statement, but the block goes on behind it.
    rest =
        statement.next() >= 0 && context.nextLine() instanceof Text more
            ? operands.part(operands.start(), more.end())
            : operands;
    head = words();
  }

  /** Takes the text up to the next brace, or else to the end of the statement. */
  Text words() {
    int at = rest.start();
    while (at < rest.end()
        && "{}:".indexOf(rest.at(at)) < 0
        && !context.syntax.startsComment(rest, at)) {
      at = step(rest, at);
    }
    Text words = rest.trimmed(rest.start(), at);
    rest = rest.part(at, rest.end());
    return words;
  }

  private static int step(Text line, int from) {
    char quote = line.at(from);
    int at = from + 1;
    if (quote == '"' || quote == '\'') {
      while (at < line.end() && line.at(at) != quote) {
        at += line.at(at) == '\\' ? 2 : 1;
      }
      at++;
    }
    return Math.min(at, line.end());
  }

  boolean hasBlock() {
    return rest.first() == '{';
  }

  /** Takes the block that stands next. */
  List<Text> lines() {
    if (!hasBlock()) {
      throw rest.part(rest.start(), rest.start()).mistake(AsmCode.SYNTAX, "expected `{`");
    }
    var lines = new ArrayList<Text>();
    int depth = 1;
    for (Text line = rest.part(rest.start() + 1, rest.end());
        line != null;
        line = context.nextLine()) {
      for (int at = line.start();
          at < line.end() && !context.syntax.startsComment(line, at);
          at = step(line, at)) {
        depth += line.at(at) == '{' ? 1 : line.at(at) == '}' ? -1 : 0;
        if (depth == 0) {
          lines.add(line.part(line.start(), at));
          rest = line.part(at + 1, line.end());
          return lines;
        }
      }
      lines.add(line);
    }
    throw new Refusal(Statement.neverClosed(statement.body(), "}"));
  }

  /**
   * Ends the statement. The rest of the line is read after any block that is played from now on.
   */
  void end() {
    Text more = words();
    if (!more.isEmpty() || "{}".indexOf(rest.first()) >= 0) {
      throw (more.isEmpty() ? rest : more)
          .mistake(AsmCode.SYNTAX, "expected the end of the statement");
    } else if (rest.first() == ':') {
      context.unread(rest.part(rest.start() + 1, rest.end()));
    }
  }

  /** Reads the lines for as long as {@code again} holds, which is asked before each round. */
  void repeat(List<Text> lines, LongPredicate again) {
    play(lines, new Trail(statement.body(), "in this block"), again, context);
  }

  void once(List<Text> lines, Runnable atTheEnd) {
    repeat(lines, first(atTheEnd));
  }

  /** One round, and then an action. */
  static LongPredicate first(Runnable atTheEnd) {
    return round -> {
      if (round > 0) {
        atTheEnd.run();
      }
      return round == 0;
    };
  }

  static void play(List<Text> lines, Trail trail, LongPredicate again, Context context) {
    Bodies.play(lines, trail, -1, round -> again.test(round) ? Map.of() : null, context);
  }

  /** Makes a change for the block, if there is one, and otherwise for good. */
  void change(Supplier<Runnable> change) {
    List<Text> lines = hasBlock() ? lines() : null;
    end();
    Runnable undo = change.get();
    if (lines != null) {
      once(lines, undo);
    }
  }
}
