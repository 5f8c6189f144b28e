package dev.opwright.cli;

import dev.opwright.backend.Backend;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.il.Program;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import dev.opwright.modula2.CompilerOptions;
import dev.opwright.modula2.ProgramCompiler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compiles Modula-2 and IL files for a described processor. */
record NativeBuild(Backend backend, SourceOptions language, Diagnostics findings) {
  static NativeBuild of(
      Processor processor,
      @Nullable HostKind host,
      @Nullable BoardMap board,
      SourceOptions language,
      Terminal terminal) {
    if (host == HostKind.CPM) {
      throw new Subcommand.Misuse("compiled programs run on the linux and bare hosts", null);
    }
    Backend backend =
        Backend.of(
            processor, board == null && host == HostKind.BARE ? BoardMap.AS_DESCRIBED : board);
    if (host == HostKind.LINUX && !backend.isForLinux()) {
      throw new Subcommand.Misuse(
          processor.description().name() + " has no `host linux` section", "use --host bare");
    }
    return new NativeBuild(backend, language, terminal.diagnostics());
  }

  /**
   * Gives the guest's exit status. As on the interpreter, it may open files below the working
   * folder.
   */
  static int run(EmulatedRun run, Path file, SourceOptions language, Terminal terminal) {
    BoardOptions board = run.options().board;
    NativeBuild build =
        of(
            run.processor(),
            run.options().host,
            board.isGiven() && run.options().host != HostKind.LINUX ? board.map() : null,
            language,
            terminal);
    Launch launch =
        run.launch(terminal).host(build.backend.isForLinux() ? HostKind.LINUX : HostKind.BARE);
    if (build.backend.isForLinux() && run.options().folder == null) {
      launch.folder(Path.of("").toAbsolutePath());
    }
    return build
        .image(List.of(file), build.backend.usualFormat())
        .map(image -> run.run(launch, image, terminal))
        .orElse(Subcommand.FINDINGS);
  }

  CompilerOptions options() {
    return language.forTarget(backend.intBits(), backend.pointerBits(), backend.byteOrder());
  }

  /** Symbols may stay undefined, for other sources to supply. */
  Optional<String> assembly(List<Path> sources) {
    return ProgramCompiler.compilePart(sources, options(), findings).map(this::compiled);
  }

  Optional<Image> image(List<Path> sources, ImageFormat format) {
    Optional<Program> program = ProgramCompiler.compile(sources, options(), findings);
    program.ifPresent(whole -> InterpretedRun.requireMain(whole, sources.getFirst()));
    return program.map(
        whole -> backend.image(whole, !language.noOptimize, !language.noChecks, format));
  }

  private String compiled(Program program) {
    return backend.assembly(program, !language.noOptimize, !language.noChecks);
  }
}
