package dev.opwright.cli;

import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.images.Symbol;
import dev.opwright.images.WriteOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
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
final class AsmCommand extends Subcommand.Watchable {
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
      description = "${COMPLETION-CANDIDATES}; otherwise the ending of OUT decides, or else bin.")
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

  @Override
  int run(Terminal terminal) {
    Project project = options.project(given);
    List<Path> sources = AssemblerOptions.sources(given, project);
    Path main = either(output, project, "output").orElse(null);
    ImageFormat asked = chosenFormat != null ? chosenFormat : project.format().orElse(null);
    ImageFormat format =
        LayoutOptions.formatOf(main != null ? main : Path.of(""), asked, ImageFormat.BIN);
    Optional<Path> listingFile = either(listing, project, "listing");
    Assembly assembly =
        options
            .assembler(options.processor(project), project)
            .format(format)
            .keepLines(listingFile.isPresent())
            .assembleFiles(sources);
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return FINDINGS;
    }
    var outputs = new OutputSet();
    listingFile.ifPresent(file -> outputs.add(file, Source.bytes(assembly.listing()), false));
    either(symbols, project, "symbols")
        .ifPresent(file -> outputs.add(file, lines(assembly.symbols().stream())));
    either(exports, project, "export-labels")
        .ifPresent(
            file -> outputs.add(file, lines(assembly.symbols().stream().filter(Symbol::global))));
    either(map, project, "map").ifPresent(file -> outputs.add(file, assembly.map()));
    var regionFormats = new ArrayList<ImageFormat>();
    for (Assembly.File file : assembly.files()) {
      Path path = Path.of(file.name());
      if (!file.raw()) {
        ImageFormat own = LayoutOptions.formatOf(path, asked, ImageFormat.BIN);
        regionFormats.add(own);
        Image image = assembly.image().elf().map(file.image()::withElf).orElse(file.image());
        own.addTo(
            outputs,
            image,
            layout.forFile(path, own, project, false),
            OutputSet.confined(path, project.folder()));
      } else if (main == null || !OutputSet.isSame(main, path) || !isMain(file, assembly)) {
        outputs.add(OutputSet.confined(path, project.folder()), flat(file.image()), false);
      }
    }
    if (main != null) {
      format.addTo(outputs, assembly.image(), layout.forFile(main, format, project, true), main);
    } else if (outputs.sizes().isEmpty()) {
      throw new Misuse(
          "no output file is named", "add -o, or set `output` in " + Project.FILE_NAME);
    }
    layout.requireEffect(main == null ? null : format, regionFormats, project);
    outputs.write();
    if (verbose) {
      outputs
          .sizes()
          .forEach(it -> terminal.err().println(it.getKey() + ": " + it.getValue() + " bytes"));
    }
    return SUCCESS;
  }

  /** A source's OUTPUT may name the same file as -o, as long as both mean the same bytes. */
  private static boolean isMain(Assembly.File file, Assembly assembly) {
    return Arrays.equals(flat(file.image()), flat(assembly.image()));
  }

  private static byte[] flat(Image image) {
    return ImageFormat.BIN.encode(image, WriteOptions.DEFAULT);
  }

  private static Optional<Path> either(@Nullable Path option, Project project, String key) {
    return option != null
        ? Optional.of(option)
        : project.path(key).map(file -> OutputSet.confined(file, project.folder()));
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
