package dev.opwright.cli;

import dev.opwright.modula2.ProgramCompiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Runs a program, and passes on its exit status.",
    footer = "%nExample:%n  opwright run examples/modula2/Hello.mod")
final class RunCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "A .mod or .ssa file.")
  Path file = Path.of("");

  @Parameters(index = "1..*", paramLabel = "ARGS", description = "The program's own, after --.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--max-steps", paramLabel = "N", description = "Stops after so many steps.")
  long maxSteps = Long.MAX_VALUE;

  @Option(names = "--stats", description = "Reports the number of steps on standard error.")
  boolean stats;

  @Mixin SourceOptions language = new SourceOptions();

  @Override
  int run(Terminal terminal) {
    if (maxSteps < 0) {
      throw new Misuse("--max-steps cannot be negative", null);
    }
    if (!ProgramCompiler.accepts(file)) {
      throw new Misuse(file + " is neither Modula-2 nor IL", "name a .mod or .ssa file");
    }
    return new InterpretedRun(file, language.forInterpreter(), arguments, maxSteps, stats)
        .run(terminal);
  }
}
