package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code OPT} has set. */
final class Switches implements Context.State {
  /** A switch, with its letter in {@code --syntax} if it has one. */
  enum Switch {
    DOUBLE_COMMAS('a'),
    PARENTHESES_ARE_MEMORY('b'),
    ONLY_BRACKETS_ARE_MEMORY('B'),
    WARNS_OF_FAKES('f'),
    REFUSES_FAKES('F'),
    ANY_CASE('i'),
    MEMORY_NAME('M'),
    WHOLE_WORDS('s'),
    WARNINGS_ARE_ERRORS('w'),
    REVERSED_LISTS(' '),
    DIRECTIVES_IN_FIRST_COLUMN(' ');

    private final char letter;

    Switch(char letter) {
      this.letter = letter;
    }
  }

  static final Directive OPT =
      Directive.of((statement, context) -> of(context).read(statement, context));

  private static final Set<String> COMMANDS =
      Set.of("push", "pop", "reset", "listoff", "liston", "listall", "listact", "listmc");

  private record Saved(Set<Switch> on, boolean lists) {}

  private final Deque<Saved> pushed = new ArrayDeque<>();

  /** The statements in which a value that is cut is an error. */
  private final List<Text> strict = new ArrayList<>();

  private final Consumer<Statement> noteStrict = it -> strict.add(it.body());

  private Set<Switch> on = EnumSet.noneOf(Switch.class);
  private boolean lists = true;
  private Pieces.Listed filter = Pieces.Listed.ALL;
  private @Nullable Text strictSince;

  static Switches of(Context context) {
    return context.state(Switches.class, Switches::new);
  }

  boolean has(Switch wanted) {
    return on.contains(wanted);
  }

  private void read(Statement statement, Context context) {
    Text rest = statement.operands();
    String first = context.syntax.firstWord(rest).toString().toLowerCase(Locale.ROOT);
    if (!first.isEmpty() && !COMMANDS.contains(first)) {
      Control.OPTION.run(statement, context);
      return;
    }
    while (!rest.isEmpty()) {
      int end = rest.start();
      while (rest.at(end) > ' ') {
        end++;
      }
      Text word = rest.part(rest.start(), end);
      if (word.first() == '-') {
        option(word, context);
      } else {
        command(word, statement, context);
      }
      rest = rest.after(end);
    }
    context.listed = lists ? filter : Pieces.Listed.NONE;
    context.observers.remove(noteStrict);
    if (has(Switch.WARNINGS_ARE_ERRORS)) {
      context.observers.add(noteStrict);
    }
  }

  private void command(Text word, Statement statement, Context context) {
    switch (word.toString().toLowerCase(Locale.ROOT)) {
      case "push" -> {
        context.options.push();
        pushed.push(new Saved(EnumSet.copyOf(on), lists));
      }
      case "pop" -> {
        if (pushed.isEmpty()) {
          throw word.mistake(AsmCode.UNBALANCED, "no options have been pushed");
        }
        context.options.pop(statement);
        on = pushed.element().on;
        lists = pushed.pop().lists;
      }
      case "reset" -> {
        on.clear();
        lists = true;
      }
      case "listoff" -> lists = false;
      case "liston" -> lists = true;
      case "listall" -> filter = Pieces.Listed.ALL;
      case "listact" -> filter = Pieces.Listed.ACTIVE;
      case "listmc" -> filter = Pieces.Listed.WITH_BYTES;
      default -> throw unknown(word);
    }
  }

  private void option(Text word, Context context) {
    String option = word.toString();
    switch (option) {
      case "--reversepop" -> on.add(Switch.REVERSED_LISTS);
      case "--dirbol" -> on.add(Switch.DIRECTIVES_IN_FIRST_COLUMN);
      case "--nofakes" -> on.add(Switch.REFUSES_FAKES);
      case "--zxnext" -> Control.extension(word, "z80n", true, context);
      case "--zxnext=cspect" -> Control.extension(word, "cspect", true, context);
      case "-Wfake", "-Wall" -> on.add(Switch.WARNS_OF_FAKES);
      case "-Wno-fake", "-Wno-all" -> on.remove(Switch.WARNS_OF_FAKES);
      default -> {
        if (option.startsWith("--syntax=")) {
          for (int at = word.start() + "--syntax=".length(); at < word.end(); at++) {
            letter(word, at);
          }
        } else if (!SjasmplusDirectives.passesOverOption(option)) {
          throw unknown(word);
        }
      }
    }
  }

  private void letter(Text option, int at) {
    Switch chosen =
        Arrays.stream(Switch.values())
            .filter(it -> it.letter == option.at(at))
            .findFirst()
            .orElseThrow(
                () ->
                    option
                        .part(at, at + 1)
                        .mistake(
                            AsmCode.BAD_SETTING,
                            "`--syntax` has no letter `" + option.at(at) + "`",
                            "there are a, b, B, f, F, i, M, s and w"));
    // Of a small letter and its capital, the later one holds.
    on.removeIf(it -> Character.toLowerCase(it.letter) == Character.toLowerCase(chosen.letter));
    on.add(chosen);
    strictSince = chosen == Switch.WARNINGS_ARE_ERRORS ? option : strictSince;
  }

  private static Refusal unknown(Text word) {
    return word.mistake(
        AsmCode.BAD_SETTING,
        "there is no option " + word.quoted(),
        "there are push, pop, reset, listoff, liston, listall, listact, listmc, --syntax, --zxnext,"
            + " --reversepop, --dirbol, --nofakes, --cleanonerror and -W");
  }

  @Override
  public void endOfObject(Context context) {
    if (strictSince != null) {
      context.out.request(new Request.Strict(strictSince, List.copyOf(strict)));
    }
  }
}
