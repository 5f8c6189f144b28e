package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Linking;
import dev.opwright.assembler.Project;
import dev.opwright.driver.AssemblyBuild;
import dev.opwright.driver.IlBuild;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * What {@code run} does with assembly source and objects: builds them for the host, and runs that.
 */
record SourceRun(
    List<Path> files,
    AssemblerOptions source,
    LinkerOptions linker,
    EmulatorOptions options,
    boolean debug) {
  private static final Set<String> ENDINGS =
      Set.of("asm", "s", "z80", "a80", "a65", "s65", "mac", "sjasm", "o", "a");

  static boolean accepts(String file) {
    return file.contains(".")
        && ENDINGS.contains(file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
  }

  /** Gives the exit status. */
  int run(Function<Processor, EmulatedRun> runs, Terminal terminal) {
    Project project = source.project(files);
    Processor processor = source.processor(project);
    Assembler assembler = source.assembler(processor, project).debugInformation(debug);
    var build = new AssemblyBuild(options.host, options.board.isGiven());
    build.prepare(
        assembler, processor, source.origin != null || project.number("origin").isPresent());
    Assembly assembly = assembler.assembleFiles(linker.configure(assembler.linking(), files));
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return Subcommand.FINDINGS;
    } else if (files.stream().anyMatch(Linking::takes)) {
      IlBuild.requirePriorities(assembly);
    }
    EmulatedRun run = runs.apply(assembly.processor());
    Launch launch = run.launch(terminal);
    return run.run(
        launch.banks(assembly.banks()), build.load(assembly, launch), assembly, terminal);
  }
}
