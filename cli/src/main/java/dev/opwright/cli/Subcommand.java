package dev.opwright.cli;

import java.lang.reflect.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/**
 * One command, with the options that all share. A subclass carries picocli's {@code @Command} with
 * a description, and an example as its footer, and has a line in {@link Commands}.
 */
abstract class Subcommand {
  static final int SUCCESS = 0;
  static final int FINDINGS = 1;
  static final int MISUSE = 2;

  @Option(
      names = "--diagnostics",
      paramLabel = "text|json",
      description = "How findings are written; json gives one object a line.")
  Terminal.Style findingStyle = Terminal.Style.TEXT;

  @Option(
      names = "--color",
      paramLabel = "auto|always|never",
      description = "Colour in findings; auto follows the terminal and NO_COLOR.")
  Terminal.Colour colour = Terminal.Colour.AUTO;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean helpWanted;

  /** The options on the command line. */
  List<OptionSpec> givenOptions = List.of();

  /** How many arguments stand after {@code --}. */
  int afterMark;

  /** Refuses the first of some options that is given. The reason reads as in "without --isa". */
  final void forbid(String reason, String... names) {
    for (OptionSpec option : givenOptions) {
      if (List.of(names).contains(option.longestName())) {
        throw Misuse.noEffect(option.longestName(), reason);
      }
    }
  }

  final boolean hasAny(Class<?> mixin) {
    return givenOptions.stream()
        .anyMatch(
            it -> it.userObject() instanceof Member member && member.getDeclaringClass() == mixin);
  }

  /** As {@link #forbid}, for all the options of a mixin but some. */
  final void forbidAll(String reason, Class<?> mixin, String... but) {
    for (OptionSpec option : givenOptions) {
      if (option.userObject() instanceof Member member
          && member.getDeclaringClass() == mixin
          && !List.of(but).contains(option.longestName())) {
        throw Misuse.noEffect(option.longestName(), reason);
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

  /** Lets a command change how its arguments are parsed. */
  void configure(CommandLine parser) {}

  /** A command that can be repeated. */
  abstract static class Watchable extends Subcommand {
    @Option(
        names = "--watch",
        description = "Does the job again whenever a file that it read changes.")
    boolean watch;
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
