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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that tell of a link, and those of its regions. */
final class ReportOptions implements Options.Group {
  @Nullable Path listing;
  @Nullable Path symbols;
  @Nullable Path exports;
  @Nullable Path map;
  @Nullable Path sld;

  @Override
  public void declare(Options options) {
    options.value(
        "--listing FILE",
        Path.class,
        it -> listing = it,
        "Writes the source with addresses, bytes and cycles.");
    options.value(
        "--symbols FILE", Path.class, it -> symbols = it, "Writes every label and constant.");
    options.value(
        "-e --export-labels FILE",
        Path.class,
        it -> exports = it,
        "Writes the names that are marked GLOBAL.");
    options.value(
        "--map FILE",
        Path.class,
        it -> map = it,
        "Writes where each section lies, and what was swept.");
    options.value(
        "--sld FILE",
        Path.class,
        it -> sld = it,
        "Writes sjasmplus's source-level debugging data, for DeZog.");
  }

  boolean isGiven(Project project) {
    return Stream.of(listing, symbols, exports, map, sld).anyMatch(Objects::nonNull)
        || Stream.of("listing", "symbols", "export-labels", "map", "sld")
            .anyMatch(it -> project.text(it).isPresent());
  }

  boolean wantsListing(Project project) {
    return either(listing, project, "listing").isPresent()
        || either(sld, project, "sld").isPresent();
  }

  /**
   * Adds all but the main output, and gives the formats of the regions' files.
   *
   * @param asked the format that an option or the project names
   */
  List<ImageFormat> addTo(
      OutputSet outputs,
      Assembly assembly,
      Project project,
      LayoutOptions layout,
      @Nullable ImageFormat asked,
      @Nullable Path main) {
    either(listing, project, "listing")
        .ifPresent(file -> outputs.add(file, Source.bytes(assembly.listing()), false));
    either(symbols, project, "symbols")
        .ifPresent(file -> outputs.add(file, lines(assembly.symbols().stream())));
    either(exports, project, "export-labels")
        .ifPresent(
            file -> outputs.add(file, lines(assembly.symbols().stream().filter(Symbol::global))));
    either(map, project, "map").ifPresent(file -> outputs.add(file, assembly.map()));
    either(sld, project, "sld")
        .ifPresent(
            file ->
                outputs.add(
                    file,
                    Source.bytes(
                        assembly
                            .sourceLevelData()
                            .orElseThrow(
                                () ->
                                    new Subcommand.Misuse(
                                        "an SLD file describes a sjasmplus `DEVICE`, and the source"
                                            + " has none",
                                        "add one, or use --symbols"))),
                    false));
    var regionFormats = new ArrayList<ImageFormat>();
    for (Assembly.File file : assembly.files()) {
      // In an ld65 configuration, %O stands for the name of the main output.
      Path path = Path.of(file.name().replace("%O", main == null ? "a.out" : main.toString()));
      if (file.isFallback() && main != null) {
        continue;
      } else if (!file.raw()) {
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
    return regionFormats;
  }

  /** A source's OUTPUT may name the same file as -o, as long as both mean the same bytes. */
  private static boolean isMain(Assembly.File file, Assembly assembly) {
    return Arrays.equals(flat(file.image()), flat(assembly.image()));
  }

  private static byte[] flat(Image image) {
    return ImageFormat.BIN.encode(image, WriteOptions.DEFAULT);
  }

  static Optional<Path> either(@Nullable Path option, Project project, String key) {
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
                    + (it.bank().isPresent() ? " ; bank " + it.bank().getAsInt() : "")
                    + "\n")
        .collect(Collectors.joining());
  }
}
