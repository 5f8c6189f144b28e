package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Project;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What {@code run} does with assembly source: builds it for the host, and runs that. */
record SourceRun(Path file, AssemblerOptions source, EmulatorOptions options) {
  private static final Set<String> ENDINGS =
      Set.of("asm", "s", "z80", "a80", "a65", "s65", "mac", "sjasm");

  static boolean accepts(Path file) {
    return ENDINGS.contains(ImageFiles.ending(file));
  }

  /** Gives the exit status. */
  int run(Function<Processor, EmulatedRun> runs, Terminal terminal) {
    Project project = source.project(List.of(file));
    Processor processor = source.processor(project);
    Assembler assembler = source.assembler(processor, project);
    boolean hasLinux = processor.description().sections().containsKey(HostKind.LINUX.section());
    if (options.host == HostKind.LINUX
        || (options.host == null && hasLinux && !options.board.isGiven())) {
      assembler.format(ImageFormat.ELF);
    } else if (options.host == HostKind.CPM
        && source.origin == null
        && project.number("origin").isEmpty()) {
      assembler.origin(Launch.origin(HostKind.CPM));
    }
    Assembly assembly = assembler.assembleFiles(List.of(file));
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return Subcommand.FINDINGS;
    }
    EmulatedRun run = runs.apply(assembly.processor());
    Launch launch = run.launch(terminal);
    if (options.host == null) {
      assembly.host().ifPresent(name -> launch.host(host(name)));
    }
    Image program = assembly.image();
    for (Map.Entry<String, Image> memory : assembly.memories().entrySet()) {
      if (memory.getKey().equals(assembly.processor().description().code().name())) {
        Image all = memory.getValue();
        program =
            new Image(
                all.cells(),
                all.segments(),
                program.entry(),
                program.symbols(),
                List.of(),
                Optional.empty());
      } else {
        launch.contents(memory.getKey(), memory.getValue());
      }
    }
    return run.run(launch, program, terminal);
  }

  private static HostKind host(String name) {
    return Arrays.stream(HostKind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                EmulatorCode.BAD_HOST.refusal(
                    "the device names an unknown host, `" + name + "`", "use linux, cpm or bare"));
  }
}
