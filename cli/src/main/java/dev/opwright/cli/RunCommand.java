package dev.opwright.cli;

import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.il.Program;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.il.run.Outcome;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Runs a program, and passes on its exit status.",
    footer = "%nExample:%n  opwright run examples/modula2/Hello.mod")
final class RunCommand extends Subcommand.Watchable {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description =
          "An image (raw, HEX, S-records, ELF), assembly source, an object, or a .mod or .ssa"
              + " file.")
  Path file = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "ARGS",
      description = "Further sources, objects and archives; after --, the program's own arguments.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--max-steps", paramLabel = "N", description = "Stops after so many steps.")
  long maxSteps = Long.MAX_VALUE;

  @Option(names = "--stats", description = "Reports steps, cycles and speed on standard error.")
  boolean stats;

  @Option(names = "--raw", description = "Runs the file as raw bytes, whatever it looks like.")
  boolean raw;

  @Option(
      names = {"-g", "--debug"},
      description = "Names the lines of compiled sources in faults, traces and profiles.")
  boolean debug;

  @Mixin AssemblerOptions source = new AssemblerOptions();
  @Mixin LinkerOptions linker = new LinkerOptions();
  @Mixin EmulatorOptions emulator = new EmulatorOptions();

  @Mixin SourceOptions language = new SourceOptions();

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
    if (emulator.folder != null && !Files.isDirectory(emulator.folder)) {
      throw new Misuse("--dir names " + emulator.folder + ", which is no folder", null);
    }
    linker.requireDebugEffect(ImageFormat.ELF, this);
    if (!raw && IlBuild.accepts(file)) {
      return compileAndRun(terminal);
    }
    forbidAll("on " + file + ", which is not compiled", SourceOptions.class);
    if (!raw && SourceRun.accepts(file.toString())) {
      return new SourceRun(takeInputs(), source, linker, emulator, debug).run(this::on, terminal);
    }
    forbid("on an image", "--debug");
    forbidAll("on an image", LinkerOptions.class);
    forbidAll("on an image", AssemblerOptions.class, "--isa", "--origin");
    var input = new ImageInput(file, raw, source.origin);
    return on(source.isa != null ? HeadStart.load(source.isa) : input.processor())
        .runFile(input, terminal);
  }

  /** The file, and the sources, objects and archives that follow it before {@code --}. */
  private List<Path> takeInputs() {
    var inputs = new ArrayList<>(List.of(file));
    while (arguments.size() > afterMark
        && (SourceRun.accepts(arguments.getFirst())
            || IlBuild.accepts(file) && arguments.getFirst().matches("(?i).*\\.(mod|ssa)"))) {
      inputs.add(Path.of(arguments.removeFirst()));
    }
    return inputs;
  }

  private int compileAndRun(Terminal terminal) {
    List<Path> inputs = takeInputs();
    forbidAll("on a compiled program", AssemblerOptions.class, "--isa", "--include");
    if (!SourceOptions.applyTo(inputs)) {
      forbid("on IL", "--include");
      forbidAll("on IL", SourceOptions.class, "--no-optimize", "--no-checks");
      if (source.isa == null) {
        forbid("on IL", "--no-checks");
      }
    }
    language.importPath = source.includeFolders;
    language.debug = debug;
    if (source.isa != null) {
      EmulatedRun run = on(HeadStart.load(source.isa));
      NativeBuild build =
          language.buildFor(run.processor(), emulator.host, emulator.board, terminal);
      return linker
          .build(build, inputs, build.backend().usualFormat(), this)
          .map(
              image ->
                  run.run(build.prepare(run.launch(terminal), emulator.folder), image, terminal))
          .orElse(FINDINGS);
    }
    String reason = "on the IL interpreter, which runs the program when there is no --isa";
    forbidAll(reason, EmulatorOptions.class, "--dir");
    forbidAll(reason, BoardOptions.class);
    forbid(reason, "--no-optimize", "--debug");
    forbidAll(reason, LinkerOptions.class);
    if (!inputs.stream().allMatch(IlBuild::accepts)) {
      throw new Misuse(
          "assembly and objects need a processor",
          "add --isa, or put the program's own arguments after --");
    }
    return IlBuild.of(language.options(), terminal.diagnostics())
        .whole(inputs)
        .map(program -> interpret(program, terminal))
        .orElse(FINDINGS);
  }

  private int interpret(Program program, Terminal terminal) {
    terminal.showFindings();
    Path folder = emulator.folder != null ? emulator.folder : Path.of("");
    var host =
        new Host(terminal.in(), terminal.out(), terminal.err(), argv(), folder.toAbsolutePath());
    Outcome outcome = Interpreter.run(program, host, maxSteps);
    if (stats) {
      terminal.out().flush();
      terminal.err().println(outcome.steps() + " steps");
    }
    return outcome.status();
  }

  private List<String> argv() {
    return Stream.concat(Stream.of(file.toString()), arguments.stream()).toList();
  }

  private EmulatedRun on(Processor processor) {
    return new EmulatedRun(processor, emulator, argv(), maxSteps, stats);
  }
}
