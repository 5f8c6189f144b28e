package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.cli.codes.CliCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.ImageCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command, parses its arguments, runs it, and turns every failure into a finding. */
record Dispatcher(List<Commands.Entry> commands, Terminal terminal) {
  int run(List<String> arguments) {
    return reported(() -> dispatch(arguments));
  }

  private int reported(IntSupplier job) {
    int status = Subcommand.SUCCESS;
    terminal.forgetErrors();
    try {
      status = job.getAsInt();
      terminal.out().flush();
    } catch (Misuse misuse) {
      String message = String.valueOf(misuse.getMessage());
      terminal
          .diagnostics()
          .add(Diagnostic.ofBuild(CliCode.MISUSE, message).withHelp(misuse.help()));
      status = Subcommand.MISUSE;
    } catch (RuntimeException | Error failure) {
      List<Diagnostic> findings = explain(failure);
      terminal.diagnostics().addAll(findings);
      status = findings.stream().anyMatch(Dispatcher::isMisuse) ? Subcommand.MISUSE : status;
    }
    terminal.showFindings();
    return status == Subcommand.SUCCESS && terminal.shownErrors() ? Subcommand.FINDINGS : status;
  }

  private static boolean isMisuse(Diagnostic finding) {
    return finding.code() == ImageCode.OUTPUT_CLASH || finding.code() == ImageCode.BAD_LAYOUT;
  }

  private int dispatch(List<String> arguments) {
    if (arguments.isEmpty()) {
      terminal.err().print(HelpCommand.overview(commands));
      return Subcommand.MISUSE;
    }
    String name = arguments.getFirst();
    if (name.equals("--version") || name.equals("-V")) {
      try (InputStream version = Main.class.getResourceAsStream("version.txt")) {
        byte[] text = Objects.requireNonNull(version).readAllBytes();
        terminal.out().append("opwright ").append(new String(text, UTF_8).strip()).append('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return Subcommand.SUCCESS;
    }
    Subcommand command = find(name.equals("--help") || name.equals("-h") ? "help" : name);
    var options = new Options(command);
    CommandLine parser = options.parser("opwright " + name);
    ParseResult parsed;
    try {
      parsed =
          parser.parseArgs(
              command.prepare(arguments.subList(1, arguments.size())).toArray(new String[0]));
    } catch (ParameterException e) {
      String help =
          e instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
              ? Suggestions.didYouMean(
                  unmatched.getUnmatched().getFirst(),
                  parser.getCommandSpec().optionsMap().keySet())
              : null;
      throw new Misuse(
          String.valueOf(e.getMessage()), help != null ? help : "see `opwright help " + name + "`");
    } finally {
      command.givenOptions = options.apply();
      terminal.choose(command.findingStyle, command.colour);
    }
    if (parser.isUsageHelpRequested()) {
      terminal.out().print(parser.getUsageMessage(Ansi.OFF));
      return Subcommand.SUCCESS;
    }
    command.afterMark =
        arguments.contains("--") ? arguments.size() - 1 - arguments.indexOf("--") : 0;
    parsed.matchedOptions().forEach(Dispatcher::requireOneValue);
    if (terminal.showsJson() && command.colour == Terminal.Colour.ALWAYS) {
      throw Misuse.noEffect("--color always", "with --diagnostics json");
    }
    IntSupplier job =
        () -> {
          try (Progress _ = terminal.progress(command.showsProgress() ? name : null)) {
            return Inputs.noting(() -> command.run(terminal));
          }
        };
    return command instanceof Subcommand.Watchable it && it.watch
        ? new Watcher(terminal).repeat(() -> reported(job))
        : job.getAsInt();
  }

  private static void requireOneValue(OptionSpec option) {
    List<String> values = option.originalStringValues();
    // 256 and 0x100 are one value, and so is one text whose type has no equals.
    if (!option.isMultiValue()
        && values.size() > 1
        && Set.copyOf(values).size() > 1
        && Set.copyOf(option.typedValues()).size() > 1) {
      throw new Misuse(
          option.longestName() + " is given more than once: " + String.join(", ", values),
          "keep one");
    }
  }

  private Subcommand find(String name) {
    for (Commands.Entry entry : commands) {
      if (entry.name().equals(name)) {
        return entry.maker().get();
      }
    }
    List<String> names = commands.stream().map(Commands.Entry::name).toList();
    throw new Misuse(
        "unknown command `" + name + "`",
        Suggestions.didYouMean(name, names, "`opwright help` lists the commands"));
  }

  private List<Diagnostic> explain(Throwable failure) {
    return switch (failure) {
      case Refusal refusal -> refusal.findings();
      case Terminal.OutputLost _ -> List.of();
      case UncheckedIOException wrapped when wrapped.getCause() != null ->
          explain(wrapped.getCause());
      case FileSystemException e when e.getFile() != null ->
          Refusal.cannot("use", Path.of(e.getFile()), e).findings();
      case IOException _, InvalidPathException _ ->
          List.of(Diagnostic.ofBuild(FileCode.FILE_ACCESS, String.valueOf(failure.getMessage())));
      case OutOfMemoryError _ ->
          List.of(
              Diagnostic.ofBuild(CliCode.OUT_OF_MEMORY, "the job ran out of memory")
                  .withHelp("allow more, as in OPWRIGHT_JAVA_OPTS=-Xmx8g"));
      case StackOverflowError _ ->
          List.of(Diagnostic.ofBuild(FileCode.TOO_DEEP, "the input is nested too deeply"));
      default -> {
        if (System.getenv("OPWRIGHT_TRACE") != null) {
          failure.printStackTrace(terminal.err());
        }
        yield List.of(
            Diagnostic.ofBuild(CliCode.INTERNAL, "internal error: " + failure)
                .withHelp("this is a fault in Opwright; OPWRIGHT_TRACE=1 shows where"));
      }
    };
  }
}
