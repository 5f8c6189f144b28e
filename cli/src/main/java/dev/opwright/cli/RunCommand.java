package dev.opwright.cli;

import dev.opwright.assembler.Dialect;
import dev.opwright.isa.Processor;
import dev.opwright.modula2.ProgramCompiler;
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
      description = "An image (raw, HEX, S-records, ELF), assembly source, or a .mod or .ssa file.")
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

  @Option(names = "--stats", description = "Reports steps, cycles and speed on standard error.")
  boolean stats;

  @Option(names = "--dialect", paramLabel = "D", description = "The dialect of assembly source.")
  @Nullable Dialect dialect;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      description = "For assembly: a memory map and host from the description.")
  @Nullable String device;

  @Option(
      names = {"-D", "--define"},
      paramLabel = "NAME[=VALUE]",
      description = "For assembly: defines a constant.")
  List<String> defines = new ArrayList<>();

  @Mixin WatchOption watch = new WatchOption();
  @Mixin EmulatorOptions emulator = new EmulatorOptions();

  @Mixin SourceOptions language = new SourceOptions();

  @Override
  boolean watches() {
    return watch.wanted;
  }

  /** The terminal is the guest's. */
  @Override
  boolean showsProgress() {
    return false;
  }

  @Override
  int run(Terminal terminal) {
    if (maxSteps < 0) {
      throw new Misuse("--max-steps cannot be negative", null);
    }
    return OutputSet.guarding(emulator.traceFile, () -> buildAndRun(terminal));
  }

  private int buildAndRun(Terminal terminal) {
    if (SourceRun.accepts(file)) {
      return new SourceRun(file, assemblerOptions(), emulator).run(this::on, terminal);
    }
    if (isa != null) {
      EmulatedRun run = on(HeadStart.load(isa));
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

  private EmulatedRun on(Processor processor) {
    List<String> argv = Stream.concat(Stream.of(file.toString()), arguments.stream()).toList();
    return new EmulatedRun(processor, emulator, argv, maxSteps, stats);
  }

  private AssemblerOptions assemblerOptions() {
    var options = new AssemblerOptions();
    options.isa = isa;
    options.dialect = dialect;
    options.device = device;
    options.origin = emulator.origin;
    options.includeFolders = language.importPath;
    options.defines = defines;
    return options;
  }
}
