package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputFile;
import dev.opwright.images.OutputSet;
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
    footer = "%nExample:%n  opwright compile --isa rv32im examples/modula2/Hello.mod -o hello")
final class CompileCommand extends Subcommand {
  enum Emit {
    IL,
    ASM
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "SRC",
      description =
          "The .mod and .ssa files, and assembly, objects and archives. Imported modules are found"
              + " by name.")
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
      description =
          "As for asm; if the ending of OUT does not tell, elf for Linux and otherwise bin.")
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

  @Option(names = "-I", paramLabel = "DIR", description = "Also looks in this folder for imports.")
  List<Path> importPath = new ArrayList<>();

  @Option(
      names = "-c",
      description = "Writes a relocatable object, as an OUT that ends in .o does.")
  boolean makesObject;

  @Option(
      names = {"-g", "--debug"},
      description = "Writes source lines and functions, as DWARF, into an object or an ELF file.")
  boolean debug;

  @Mixin LinkerOptions linker = new LinkerOptions();
  @Mixin SourceOptions language = new SourceOptions();
  @Mixin BoardOptions memory = new BoardOptions();
  @Mixin LayoutOptions layout = new LayoutOptions();

  @Override
  int run(Terminal terminal) {
    language.importPath = importPath;
    language.debug = debug;
    if (output != null && Files.exists(output)) {
      protectInputs(output);
    }
    if (emit == null && format == null && output != null) {
      emit =
          switch (ImageFiles.ending(output)) {
            case "ssa" -> Emit.IL;
            case "s", "asm" -> Emit.ASM;
            default -> null;
          };
    }
    makesObject |=
        emit == null && format == null && output != null && LayoutOptions.isObject(output);
    checkOptions();
    NativeBuild build =
        isa == null ? null : language.buildFor(HeadStart.load(isa), host, memory, terminal);
    if (build == null || emit == Emit.IL) {
      IlBuild il =
          build == null ? IlBuild.of(language.options(), terminal.diagnostics()) : build.il();
      il.text(sources, optimize).ifPresent(text -> write(text, terminal));
    } else if (emit == Emit.ASM) {
      build.assembly(sources).ifPresent(text -> write(text, terminal));
    } else if (makesObject) {
      Path file =
          output != null
              ? output
              : Path.of(
                  String.valueOf(sources.getFirst().getFileName())
                      .replaceFirst("(\\.[^.]*)?$", ".o"));
      build.object(sources).ifPresent(bytes -> new OutputSet().add(file, bytes, false).write());
    } else {
      writeImage(build);
    }
    return SUCCESS;
  }

  /** A project file does not concern the compiler, but it and its sources must not be replaced. */
  private void protectInputs(Path file) {
    sources.forEach(Inputs::note);
    try {
      var _ = new AssemblerOptions().project(sources);
    } catch (Refusal _) {
      // The project file itself has been noted.
    }
    OutputSet.check(file);
  }

  private void checkOptions() {
    boolean namesImage =
        makesObject || emit == null && output != null && ImageFormat.ofFile(output).isPresent();
    if (isa == null && (emit == Emit.ASM || format != null || host != null || namesImage)) {
      throw new Misuse("no processor is named", "add --isa");
    } else if (optimize && language.noOptimize) {
      throw new Misuse("--optimize and --no-optimize exclude each other", null);
    }
    if (makesObject) {
      forbid("on an object", "--emit", "--format", "--rom", "--ram");
      forbidAll("on an object", LayoutOptions.class);
    }
    if (isa == null || emit != null || makesObject) {
      forbidAll("when nothing is linked", LinkerOptions.class);
      sources.stream()
          .filter(it -> SourceRun.accepts(it.toString()))
          .findFirst()
          .ifPresent(
              it -> {
                throw new Misuse(
                    it + " cannot be used when nothing is linked",
                    "make an object of assembly with `asm -o x.o`");
              });
    }
    if (isa == null || emit != null) {
      forbid("when text is written", "--format", "--debug");
      forbidAll("when text is written", LayoutOptions.class);
    }
    if (isa == null || emit == Emit.IL) {
      forbid("when IL is written", "--no-optimize", "--host");
      forbidAll("when IL is written", BoardOptions.class);
    }
    forbid("when compiling", "--timer");
    if (host == HostKind.LINUX) {
      forbidAll("under Linux", BoardOptions.class);
    }
    if (!SourceOptions.applyTo(sources)) {
      forbid("on IL", "-I");
      forbidAll("on IL", SourceOptions.class, "--no-optimize", "--no-checks");
      if (isa == null || emit == Emit.IL) {
        forbid("on IL", "--no-checks");
      }
    }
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
    ImageFormat chosen = LayoutOptions.formatOf(file, format, build.backend().usualFormat());
    linker.requireDebugEffect(chosen, this);
    layout.requireEffect(chosen, List.of(), Project.NONE);
    linker
        .build(build, sources, chosen, this)
        .ifPresent(
            image -> chosen.write(image, layout.forFile(file, chosen, Project.NONE, true), file));
  }
}
