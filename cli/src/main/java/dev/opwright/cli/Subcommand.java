package dev.opwright.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One command, with the options that all share. A subclass has a line in {@link Commands}. */
abstract class Subcommand implements Options.Group {
  static final int SUCCESS = 0;
  static final int FINDINGS = 1;
  static final int MISUSE = 2;

  Terminal.Style findingStyle = Terminal.Style.TEXT;

  Terminal.Colour colour = Terminal.Colour.AUTO;

  /** The options on the command line. */
  List<Options.Given> givenOptions = List.of();

  /** How many arguments stand after {@code --}. */
  int afterMark;

  /** A subclass adds its own, and says what it is {@link Options#about}, with an example. */
  @Override
  public void declare(Options options) {
    options.value(
        "--diagnostics text|json",
        Terminal.Style.class,
        it -> findingStyle = it,
        "How findings are written; json gives one object a line.");
    options.value(
        "--color auto|always|never",
        Terminal.Colour.class,
        it -> colour = it,
        "Colour in findings; auto follows the terminal and NO_COLOR.");
    options.flag("-h --help", _ -> {}, "Shows this help.").usageHelp(true);
  }

  /** Refuses the first of some options that is given. The reason reads as in "without --isa". */
  final void forbid(String reason, String... names) {
    for (Options.Given option : givenOptions) {
      if (List.of(names).contains(option.name())) {
        throw Misuse.noEffect(option.name(), reason);
      }
    }
  }

  /** As {@link #forbid}, for all the options of a group but some. */
  final void forbidAll(String reason, Class<?> group, String... but) {
    for (Options.Given option : givenOptions) {
      if (option.group() == group && !List.of(but).contains(option.name())) {
        throw Misuse.noEffect(option.name(), reason);
      }
    }
  }

  /**
   * Does the job. Findings go to {@link Terminal#diagnostics}, or leave in a {@code Refusal}.
   *
   * @return the exit status; {@link #SUCCESS} becomes {@link #FINDINGS} if an error was reported
   */
  abstract int run(Terminal terminal);

  /** Whether a long silence is broken by a line that says how long the job has taken. */
  boolean showsProgress() {
    return true;
  }

  /** Lets a command take arguments out before the rest is parsed. */
  List<String> prepare(List<String> arguments) {
    return arguments;
  }

  /** A command that can be repeated. */
  abstract static class Watchable extends Subcommand {
    boolean watch;

    @Override
    public void declare(Options options) {
      super.declare(options);
      options.flag(
          "--watch", it -> watch = it, "Does the job again whenever a file that it read changes.");
    }
  }

  /** Arguments that make no sense; the exit status is {@link #MISUSE}. */
  static final class Misuse extends RuntimeException {
    private final @Nullable String help;

    Misuse(String message, @Nullable String help) {
      super(message, null, false, false);
      this.help = help;
    }

    static Misuse noEffect(String setting, String reason) {
      return new Misuse(setting + " has no effect " + reason, "remove it");
    }

    @Nullable String help() {
      return help;
    }
  }
}
