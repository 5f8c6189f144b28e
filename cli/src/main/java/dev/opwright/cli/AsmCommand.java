package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Linking;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.images.Symbol;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.Processor;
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
    description = "Assembles source files into one program, or into an object.",
    footer = "%nExample:%n  opwright asm --isa z80 examples/assembly/hello.asm -o hello.com")
class AsmCommand extends Subcommand.Watchable {
  @Parameters(
      arity = "0..*", // Taken one at a time, thousands of files would cost quadratic time.
      paramLabel = "FILE",
      description = "The sources, objects and archives; otherwise the project's.")
  List<Path> given = new ArrayList<>();

  @Mixin AssemblerOptions options = new AssemblerOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The file to write; one that ends in .o is a relocatable object.")
  @Nullable Path output;

  @Option(
      names = "--format",
      paramLabel = "F",
      description = "${COMPLETION-CANDIDATES}; otherwise the ending of OUT decides.")
  @Nullable ImageFormat chosenFormat;

  @Option(
      names = "--entry",
      paramLabel = "NAME",
      description = "Where the program starts; otherwise at _start.")
  @Nullable String entry;

  @Option(
      names = {"-g", "--debug"},
      description = "Writes source lines and functions, as DWARF, into an object or an ELF file.")
  boolean debug;

  @Mixin LinkerOptions linker = new LinkerOptions();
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

  /** The format of an output whose ending names none. */
  ImageFormat usualFormat(Processor processor) {
    return ImageFormat.BIN;
  }

  boolean takesSources() {
    return true;
  }

  @Override
  int run(Terminal terminal) {
    Project project = options.project(given);
    List<Path> sources =
        given.isEmpty() && linker.namesArchives()
            ? given
            : AssemblerOptions.sources(given, project);
    Processor processor = options.processor(project);
    Assembler assembler = options.assembler(processor, project).debugInformation(debug);
    Path main = either(output, project, "output").orElse(null);
    ImageFormat asked = chosenFormat != null ? chosenFormat : project.format().orElse(null);
    if (main != null
        && (output != null ? chosenFormat : asked) == null
        && LayoutOptions.isObject(main)
        && takesSources()) {
      return writeObject(assembler, sources, main, terminal);
    }
    for (Path file : takesSources() ? List.<Path>of() : sources) {
      if (Inputs.isFile(file) && !Linking.takes(file)) {
        throw new Misuse(
            file + " is no object and no archive",
            "give a script with -T; `asm` takes sources beside objects");
      }
    }
    ImageFormat format =
        LayoutOptions.formatOf(main != null ? main : Path.of(""), asked, usualFormat(processor));
    linker.requireDebugEffect(main == null ? null : format, this);
    Optional.ofNullable(entry).ifPresent(assembler.linking()::entry);
    Optional<Path> listingFile = either(listing, project, "listing");
    Assembly assembly =
        assembler
            .format(format)
            .keepLines(listingFile.isPresent())
            .assembleFiles(linker.configure(assembler.linking(), sources));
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
    return write(outputs, terminal);
  }

  private int writeObject(Assembler assembler, List<Path> sources, Path file, Terminal terminal) {
    String reason = "on an object; give it to `link`";
    forbidAll(reason, LinkerOptions.class);
    forbidAll(reason, LayoutOptions.class);
    forbid(
        reason,
        "--entry",
        "--origin",
        "--max-code-size",
        "--allow-overlap",
        "--gc-modules",
        "--gc-libraries",
        "--symbols",
        "--map");
    forbid(
        "on an object, whose addresses are still open",
        "--listing",
        "--export-labels",
        "--enable-warnings");
    sources.stream()
        .filter(Linking::takes)
        .findFirst()
        .ifPresent(
            it -> {
              throw new Misuse(
                  it + " cannot become part of another object",
                  "put objects into an archive with `ar`");
            });
    Assembly assembly = assembler.assembleObject(sources);
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return FINDINGS;
    }
    var outputs = new OutputSet();
    outputs.add(file, assembly.object(), false);
    return write(outputs, terminal);
  }

  private int write(OutputSet outputs, Terminal terminal) {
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
