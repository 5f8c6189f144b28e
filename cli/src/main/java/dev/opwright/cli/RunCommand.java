package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.driver.BuildOptions;
import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.il.Program;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.il.run.Outcome;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class RunCommand extends Subcommand.Watchable {
  Path file = Path.of("");
  final List<String> arguments = new ArrayList<>();
  long maxSteps = Long.MAX_VALUE;
  boolean stats;
  boolean raw;
  boolean debug;
  final AssemblerOptions source = new AssemblerOptions();
  final LinkerOptions linker = new LinkerOptions();
  final EmulatorOptions emulator = new EmulatorOptions();
  final SourceOptions language = new SourceOptions();
  private final CcArguments cc = new CcArguments();

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Runs a program, and passes on its exit status.",
        CcArguments.HELP + "%n%nExample:%n  opwright run examples/modula2/Hello.mod");
    options.parameter(
        "FILE",
        "0..1",
        Path.class,
        it -> file = it,
        "An image (raw, HEX, S-records, ELF), assembly source, an object, or a .c, .mod or .ssa"
            + " file; otherwise the project's sources.");
    options.parameters(
        "ARGS",
        "0..*",
        String.class,
        arguments,
        "Further sources, objects and archives; after --, the program's own arguments.");
    options.value("--max-steps N", Long.class, it -> maxSteps = it, "Stops after so many steps.");
    options.flag("--stats", it -> stats = it, "Reports steps, cycles and speed on standard error.");
    options.flag("--raw", it -> raw = it, "Runs the file as raw bytes, whatever it looks like.");
    options.flag(
        "-g --debug",
        it -> debug = it,
        "Names the lines of compiled sources in faults, traces and profiles.");
    options.include(source);
    options.include(linker);
    options.include(emulator);
    options.include(language);
  }

  /**
   * The assembler has its own meanings for some of the options of {@code cc}, such as -O and -W.
   */
  @Override
  List<String> prepare(List<String> given) {
    List<String> own = given.contains("--") ? given.subList(0, given.indexOf("--")) : given;
    boolean compiles =
        !own.contains("--raw")
            && own.stream().anyMatch(it -> it.matches("[^-].*\\.(c|i|mod|ssa)|-Os|-Wall|-std=.*"));
    return compiles ? cc.take(given) : given;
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
    if (emulator.folder != null && !Files.isDirectory(emulator.folder)) {
      throw new Misuse("--dir names " + emulator.folder + ", which is no folder", null);
    }
    if (cc.stage != null || cc.writesRules) {
      throw new Misuse("-E, -S, -M and their kin write files", "use them with `compile`");
    }
    List<Path> inputs = raw ? List.of() : inputs();
    if (inputs.stream().anyMatch(IlBuild::accepts)
        || source.origin == null && NativeBuild.lackStartUp(inputs)) {
      return compileAndRun(inputs, terminal);
    }
    linker.requireDebugEffect(ImageFormat.ELF, this);
    forbidAll("on " + file + ", which is not compiled", SourceOptions.class);
    if (cc.firstOfC != null || cc.level != null) {
      throw Misuse.noEffect(
          cc.level != null ? cc.level : cc.firstOfC + "", "on " + file + ", which is not compiled");
    } else if (!inputs.isEmpty()) {
      return new SourceRun(inputs, source, linker, emulator, debug).run(this::on, terminal);
    }
    forbid("on an image", "--debug");
    forbidAll("on an image", LinkerOptions.class);
    forbidAll("on an image", AssemblerOptions.class, "--isa", "--origin");
    var input = new ImageInput(file, raw, source.origin);
    return on(source.isa != null ? Descriptions.load(source.isa) : input.processor())
        .runFile(input, terminal);
  }

  private static boolean isInput(String name) {
    return SourceRun.accepts(name)
        || name.matches("(?i).*\\.(mod|ssa)")
        || name.matches(".*\\.[ci]");
  }

  /** How many of the arguments are further sources, objects and archives. */
  private int furtherInputs() {
    int count = 0;
    while ((IlBuild.accepts(file) || SourceRun.accepts(file.toString()))
        && !raw
        && count < arguments.size() - afterMark
        && isInput(arguments.get(count))) {
      count++;
    }
    return count;
  }

  /** None for an image. */
  private List<Path> inputs() {
    if (file.toString().isEmpty()) {
      return AssemblerOptions.sources(List.of(), source.project(List.of()));
    }
    return IlBuild.accepts(file) || SourceRun.accepts(file.toString())
        ? Stream.concat(Stream.of(file), arguments.stream().limit(furtherInputs()).map(Path::of))
            .toList()
        : List.of();
  }

  private int compileAndRun(List<Path> inputs, Terminal terminal) {
    boolean usesProject =
        source.projectFile != null || file.toString().isEmpty() || Compiling.usesProject(inputs);
    Project project = usesProject ? source.project(inputs) : Project.NONE;
    var job =
        new Compiling(
            inputs,
            project,
            source.includeFolders,
            debug,
            cc,
            language,
            linker,
            emulator.board,
            terminal);
    String isa = source.isa != null ? source.isa : project.isa().orElse(null);
    if (isa == null && !inputs.stream().allMatch(IlBuild::accepts)) {
      throw new Misuse(
          "assembly and objects need a processor",
          "add --isa, or put the program's own arguments after --");
    }
    forbidAll(
        "on a compiled program",
        AssemblerOptions.class,
        "--isa",
        "--include",
        "--device",
        "--project");
    job.requireEffect(this, isa != null);
    if (!SourceOptions.applyTo(inputs)) {
      forbid("on IL", "--include");
      forbidAll("on IL", SourceOptions.class, "--no-optimize", "--no-checks");
      if (isa == null) {
        forbid("on IL", "--no-checks");
      }
    }
    if (isa != null) {
      linker.requireDebugEffect(ImageFormat.ELF, this);
      EmulatedRun run = on(Descriptions.load(isa));
      var forAssembly = new AssemblerOptions();
      forAssembly.device = source.device;
      forAssembly.includeFolders =
          source.includeFolders.stream().filter(Files::isDirectory).toList();
      NativeBuild build =
          job.forProcessor(
              run.processor(),
              emulator.host,
              forAssembly.assembler(run.processor(), project),
              source.device != null);
      return build
          .program(
              linker.withLibrariesOfCc(inputs), build.backend().usualFormat(), linker.needLinker())
          .map(
              program -> {
                Launch launch = run.launch(terminal);
                return run.run(launch, build.load(program, launch, emulator.folder), terminal);
              })
          .orElse(FINDINGS);
    }
    String reason = "on the IL interpreter, which runs the program when there is no --isa";
    forbidAll(reason, EmulatorOptions.class, "--dir");
    forbidAll(reason, BoardOptions.class);
    forbidAll(reason, BankOptions.class);
    forbid(reason, "--no-optimize", "--device");
    if (!job.actsAsCc()) {
      forbid(reason, "--debug");
    }
    if (linker.needLinker()
        || linker.withLibrariesOfCc(inputs).size() > inputs.size()
        || !job.actsAsCc()) {
      forbidAll(reason, LinkerOptions.class);
    }
    if (cc.flags.contains(BuildOptions.Flag.NO_START_UP)
        || cc.flags.contains(BuildOptions.Flag.NO_LIBRARY)) {
      throw Misuse.noEffect("-nostdlib or -nostartfiles", reason);
    }
    return job.il().whole(inputs).map(program -> interpret(program, terminal)).orElse(FINDINGS);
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
    return Stream.concat(Stream.of(file.toString()), arguments.stream().skip(furtherInputs()))
        .toList();
  }

  private EmulatedRun on(Processor processor) {
    return new EmulatedRun(processor, emulator, argv(), maxSteps, stats);
  }
}
