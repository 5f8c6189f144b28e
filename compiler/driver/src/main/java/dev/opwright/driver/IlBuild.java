package dev.opwright.driver;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.modula2.Modula2;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.runtime.LinkDriver;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Compiles Modula-2 and IL files to one program of IL. Each result is empty after an error. */
public record IlBuild(CompilerOptions options, Diagnostics findings) {
  /** A build for no processor: for the interpreter, or for QBE. */
  public static IlBuild of(BuildOptions options, Diagnostics findings) {
    CompilerOptions usual = CompilerOptions.DEFAULT;
    return new IlBuild(
        options.forTarget(usual.wordBits(), usual.pointerBits(), usual.order()), findings);
  }

  /** Whether a file's name says that it is Modula-2 or IL. */
  public static boolean accepts(Path file) {
    return LinkDriver.isIl(file) || Modula2.accepts(file);
  }

  /** Symbols may stay undefined, for other sources to supply. */
  Optional<Program> part(List<Path> sources) {
    return new LinkDriver(new Modula2(options), options.lines(), findings).linkPart(sources);
  }

  public Optional<String> text(List<Path> sources, boolean optimize) {
    return part(sources)
        .map(program -> Printer.print(optimize ? Optimizer.optimize(program) : program));
  }

  /** A program that can be run. */
  public Optional<Program> whole(List<Path> sources) {
    Optional<Program> program =
        new LinkDriver(new Modula2(options), options.lines(), findings).linkWhole(sources);
    if (program.isPresent() && !program.get().hasMain()) {
      throw Modula2Code.BAD_PROGRAM.refusal(
          sources.getFirst() + " has nothing to run",
          "name a program MODULE, or IL that exports $main");
    }
    return program;
  }
}
