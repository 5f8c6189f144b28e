package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.il.Printer;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputFile;
import dev.opwright.modula2.ProgramCompiler;
import java.io.IOException;
import java.nio.file.Files;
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
    description = "Compiles Modula-2 and QBE IL.",
    footer = "%nExample:%n  opwright compile --isa rv32im examples/modula2/Hello.mod -o hello")
final class CompileCommand extends Subcommand {
  enum Emit {
    IL,
    ASM
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "SRC",
      description = "The .mod and .ssa files. Imported modules are found by name.")
  List<Path> sources = new ArrayList<>();

  @Option(
      names = "--isa",
      paramLabel = "ISA",
      description =
          "A bundled processor's name, or the path of a description. Without it, IL is written.")
  @Nullable String isa;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The file to write; without it, text goes to standard output.")
  @Nullable Path output;

  @Option(
      names = "--emit",
      paramLabel = "il|asm",
      description = "Writes the whole program as QBE IL or as assembly.")
  @Nullable Emit emit;

  @Option(
      names = "--format",
      paramLabel = "F",
      description = "As for asm; by default elf for Linux, and otherwise bin.")
  @Nullable ImageFormat format;

  @Option(
      names = "--host",
      paramLabel = "linux|bare",
      description = "What the program runs on; linux if the description knows it.")
  @Nullable HostKind host;

  @Option(
      names = {"-O", "--optimize"},
      description = "Optimises the IL that is written.")
  boolean optimize;

  @Mixin SourceOptions language = new SourceOptions();
  @Mixin LayoutOptions layout = new LayoutOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    for (Path source :
        Stream.concat(sources.stream(), Stream.ofNullable(isa).map(Path::of)).toList()) {
      if (output != null
          && Files.isRegularFile(output)
          && Files.exists(source)
          && Files.isSameFile(source, output)) {
        throw new Misuse("the output would replace the source " + source, "name another file");
      }
    }
    if (isa == null && (emit == Emit.ASM || format != null || host != null)) {
      throw new Misuse("no processor is named", "add --isa");
    }
    NativeBuild build =
        isa == null ? null : NativeBuild.of(HeadStart.load(isa), host, language, terminal);
    if (build == null || emit == Emit.IL) {
      ProgramCompiler.compilePart(
              sources,
              build == null ? language.forInterpreter() : build.options(),
              terminal.diagnostics())
          .map(program -> Printer.print(optimize ? Optimizer.optimize(program) : program))
          .ifPresent(text -> write(text, terminal));
    } else if (emit == Emit.ASM) {
      build.assembly(sources).ifPresent(text -> write(text, terminal));
    } else {
      writeImage(build);
    }
    return SUCCESS;
  }

  private void write(String text, Terminal terminal) {
    if (output == null) {
      terminal.out().print(text);
    } else {
      OutputFile.write(output, text);
    }
  }

  private void writeImage(NativeBuild build) {
    Path file = output;
    if (file == null) {
      throw new Misuse("no output file is named", "add -o, or --emit asm");
    }
    ImageFormat chosen = format != null ? format : build.backend().usualFormat();
    build
        .image(sources, chosen)
        .map(image -> chosen.encode(image, layout.forFile(file, Project.NONE, true)))
        .ifPresent(bytes -> OutputFile.write(file, bytes, chosen == ImageFormat.ELF));
  }
}
