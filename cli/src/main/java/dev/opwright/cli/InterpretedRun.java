package dev.opwright.cli;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Program;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.il.run.Outcome;
import dev.opwright.modula2.CompilerOptions;
import dev.opwright.modula2.Modula2Code;
import dev.opwright.modula2.ProgramCompiler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code run} does with no processor: compiles a source to IL and interprets that. */
record InterpretedRun(
    Path file,
    CompilerOptions options,
    List<String> arguments,
    Path folder,
    long maxSteps,
    boolean stats) {
  static void requireMain(Program program, Path file) {
    if (program.functions().stream()
        .noneMatch(it -> it.name().equals("main") && it.linkage().exported())) {
      throw new Refusal(
          Diagnostic.ofBuild(Modula2Code.BAD_PROGRAM, file + " has nothing to run")
              .withHelp("name a program MODULE, or IL that exports $main"));
    }
  }

  /** Gives the guest's exit status. The guest may open files below the folder. */
  int run(Terminal terminal) {
    Optional<Program> compiled =
        ProgramCompiler.compile(List.of(file), options, terminal.diagnostics());
    if (compiled.isEmpty()) {
      return Subcommand.FINDINGS;
    }
    requireMain(compiled.get(), file);
    terminal.showFindings();
    List<String> argv = Stream.concat(Stream.of(file.toString()), arguments.stream()).toList();
    var host =
        new Host(terminal.in(), terminal.out(), terminal.err(), argv, folder.toAbsolutePath());
    Outcome outcome = Interpreter.run(compiled.get(), host, maxSteps);
    if (stats) {
      terminal.out().flush();
      terminal.err().println(outcome.steps() + " steps");
    }
    return outcome.status();
  }
}
