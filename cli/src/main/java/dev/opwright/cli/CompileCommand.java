package dev.opwright.cli;

import dev.opwright.il.Printer;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.images.OutputFile;
import dev.opwright.modula2.ProgramCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Compiles Modula-2 and QBE IL.",
    footer = "%nExample:%n  opwright compile examples/modula2/Hello.mod --emit il -o hello.ssa")
final class CompileCommand extends Subcommand {
  enum Emit {
    IL
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "SRC",
      description = "The .mod and .ssa files. Imported modules are found by name.")
  List<Path> sources = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The file to write; without it, standard output.")
  @Nullable Path output;

  @Option(names = "--emit", paramLabel = "il", description = "Writes the whole program as QBE IL.")
  Emit emit = Emit.IL;

  @Option(
      names = {"-O", "--optimize"},
      description = "Optimises the IL that is written.")
  boolean optimize;

  @Mixin SourceOptions language = new SourceOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    for (Path source : sources) {
      if (output != null
          && Files.exists(output)
          && Files.exists(source)
          && Files.isSameFile(source, output)) {
        throw new Misuse("the output would replace the source " + source, "name another file");
      }
    }
    ProgramCompiler.compilePart(sources, language.forInterpreter(), terminal.diagnostics())
        .map(program -> Printer.print(optimize ? Optimizer.optimize(program) : program))
        .ifPresent(
            text -> {
              if (output == null) {
                terminal.out().print(text);
              } else {
                OutputFile.write(output, text);
              }
            });
    return SUCCESS;
  }
}
