package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputFile;
import dev.opwright.images.Symbol;
import dev.opwright.images.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Assembles source files into one program.",
    footer = "%nExample:%n  opwright asm --isa z80 examples/assembly/hello.asm -o hello.com")
final class AsmCommand extends Subcommand {
  @Parameters(paramLabel = "SRC", description = "The source files; otherwise the project's.")
  List<Path> given = new ArrayList<>();

  @Mixin AssemblerOptions options = new AssemblerOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The file to write.")
  @Nullable Path output;

  @Option(
      names = "--format",
      paramLabel = "F",
      description =
          "bin (the default), hex, srec, elf, tap, readmemh, readmemb, mif, coe or logisim.")
  @Nullable ImageFormat chosenFormat;

  @Mixin LayoutOptions layout = new LayoutOptions();

  @Option(
      names = "--listing",
      paramLabel = "FILE",
      description = "Writes the source with addresses, bytes and cycles.")
  @Nullable Path listing;

  @Option(
      names = "--symbols",
      paramLabel = "FILE",
      description = "Writes every label and constant.")
  @Nullable Path symbols;

  @Option(
      names = {"-e", "--export-labels"},
      paramLabel = "FILE",
      description = "Writes the names that are marked GLOBAL.")
  @Nullable Path exports;

  @Option(
      names = "--map",
      paramLabel = "FILE",
      description = "Writes where each section lies, and what was swept.")
  @Nullable Path map;

  @Option(
      names = {"-v", "--verbose"},
      description = "Reports each file that is written.")
  boolean verbose;

  @Option(
      names = {"-n", "--nologo"},
      hidden = true)
  boolean noLogo;

  /** What is to be written. Nothing is until all of it is ready. */
  private record Output(Path file, byte[] contents, boolean executable) {}

  @Override
  int run(Terminal terminal) throws IOException {
    Project project = options.project(given);
    List<Path> sources = AssemblerOptions.sources(given, project);
    ImageFormat format =
        chosenFormat != null ? chosenFormat : project.format().orElse(ImageFormat.BIN);
    Optional<Path> listingFile = either(listing, project, "listing");
    Assembly assembly =
        options
            .assembler(project)
            .format(format)
            .keepLines(listingFile.isPresent())
            .assembleFiles(sources);
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return FINDINGS;
    }
    var outputs = new ArrayList<Output>();
    for (Assembly.File file : assembly.files()) {
      Path path = Path.of(file.name());
      outputs.add(
          file.raw()
              ? new Output(path, ImageFormat.BIN.encode(file.image(), WriteOptions.DEFAULT), false)
              : image(path, file.image(), format, layout.forFile(path, project, false)));
    }
    Path main = either(output, project, "output").orElse(null);
    if (main != null) {
      outputs.removeIf(
          it ->
              isSame(it.file, main)
                  && assembly.files().stream()
                      .anyMatch(file -> file.raw() && Path.of(file.name()).equals(it.file)));
      outputs.add(image(main, assembly.image(), format, layout.forFile(main, project, true)));
    }
    listingFile.ifPresent(file -> outputs.add(text(file, assembly.listing())));
    either(symbols, project, "symbols")
        .ifPresent(file -> outputs.add(text(file, lines(assembly.symbols().stream()))));
    either(exports, project, "export-labels")
        .ifPresent(
            file ->
                outputs.add(text(file, lines(assembly.symbols().stream().filter(Symbol::global)))));
    either(map, project, "map").ifPresent(file -> outputs.add(text(file, assembly.map())));
    if (outputs.isEmpty()) {
      throw new Misuse(
          "no output file is named", "add -o, or set `output` in " + Project.FILE_NAME);
    }
    write(
        outputs,
        Stream.concat(sources.stream(), assembly.includedFiles().stream()).toList(),
        terminal);
    return SUCCESS;
  }

  private void write(List<Output> outputs, List<Path> inputs, Terminal terminal) {
    for (Output one : outputs) {
      if (Stream.concat(
              inputs.stream(),
              Stream.ofNullable(options.isa).map(Path::of).filter(Files::isRegularFile))
          .anyMatch(input -> isSame(input, one.file))) {
        throw new Misuse("the output would replace the source " + one.file, "name another file");
      } else if (outputs.stream().filter(other -> isSame(other.file, one.file)).count() > 1) {
        throw new Misuse("two outputs would go to " + one.file, "name another file");
      }
    }
    // The main output goes last, so that it stays as it was if another file cannot be written.
    outputs.sort(Comparator.comparing(one -> one.file.equals(output)));
    for (Output one : outputs) {
      OutputFile.write(one.file, one.contents, one.executable);
      if (verbose) {
        terminal.err().println(one.file + ": " + one.contents.length + " bytes");
      }
    }
  }

  /** Devices such as /dev/stdout may take several outputs. */
  private static boolean isSame(Path one, Path other) {
    try {
      return Files.exists(one) && Files.exists(other)
          ? Files.isRegularFile(one) && !one.startsWith("/dev") && Files.isSameFile(one, other)
          : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    } catch (IOException e) {
      throw Refusal.cannot("write", other, e);
    }
  }

  private static Optional<Path> either(@Nullable Path option, Project project, String key) {
    return option != null ? Optional.of(option) : project.path(key);
  }

  private static Output image(Path file, Image image, ImageFormat format, WriteOptions options) {
    return new Output(file, format.encode(image, options), format == ImageFormat.ELF);
  }

  private static Output text(Path file, String text) {
    return new Output(file, text.getBytes(UTF_8), false);
  }

  /** Lines that another source can include. */
  private static String lines(Stream<Symbol> symbols) {
    return symbols
        .sorted(Comparator.comparingLong(Symbol::value).thenComparing(Symbol::name))
        .map(
            it ->
                it.name()
                    + " = "
                    + (it.value() < 0 ? Long.toString(it.value()) : "0x%04X".formatted(it.value()))
                    + "\n")
        .collect(Collectors.joining());
  }
}
