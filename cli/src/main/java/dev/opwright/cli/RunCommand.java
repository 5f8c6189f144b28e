package dev.opwright.cli;

import dev.opwright.modula2.ProgramCompiler;
import dev.opwright.readers.Descriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Runs a program, and passes on its exit status.",
    footer = "%nExample:%n  opwright run examples/modula2/Hello.mod")
final class RunCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "An image (raw, HEX, S-records, ELF), or a .mod or .ssa file.")
  Path file = Path.of("");

  @Option(
      names = "--isa",
      paramLabel = "ISA",
      description = "A bundled processor's name, or the path of a description.")
  @Nullable String isa;

  @Parameters(index = "1..*", paramLabel = "ARGS", description = "The program's own, after --.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--max-steps", paramLabel = "N", description = "Stops after so many steps.")
  long maxSteps = Long.MAX_VALUE;

  @Option(names = "--stats", description = "Reports the number of steps on standard error.")
  boolean stats;

  @Mixin EmulatorOptions emulator = new EmulatorOptions();

  @Mixin SourceOptions language = new SourceOptions();

  @Override
  int run(Terminal terminal) {
    if (maxSteps < 0) {
      throw new Misuse("--max-steps cannot be negative", null);
    }
    if (isa != null) {
      List<String> argv = Stream.concat(Stream.of(file.toString()), arguments.stream()).toList();
      var run = new EmulatedRun(Descriptions.load(isa), emulator, argv, maxSteps, stats);
      return ProgramCompiler.accepts(file)
          ? NativeBuild.run(run, file, language, terminal)
          : run.runFile(file, terminal);
    }
    if (!ProgramCompiler.accepts(file)) {
      throw new Misuse(file + " is neither Modula-2 nor IL", "name its processor with --isa");
    }
    return new InterpretedRun(file, language.forInterpreter(), arguments, maxSteps, stats)
        .run(terminal);
  }
}
