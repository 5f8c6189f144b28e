package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Linking;
import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.driver.IlBuild;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

class AsmCommand extends Subcommand.Watchable {
  final List<Path> given = new ArrayList<>();
  final AssemblerOptions options = new AssemblerOptions();
  @Nullable Path output;
  @Nullable ImageFormat chosenFormat;
  @Nullable String entry;
  boolean debug;
  final LinkerOptions linker = new LinkerOptions();
  final LayoutOptions layout = new LayoutOptions();
  final ReportOptions reports = new ReportOptions();
  boolean verbose;

  @Override
  public void declare(Options all) {
    super.declare(all);
    all.about(
        "Assembles source files into one program, or into an object.",
        "%nExample:%n  opwright asm --isa z80 examples/assembly/hello.asm -o hello.com");
    all.parameters(
        "FILE",
        "0..*",
        Path.class,
        given,
        "The sources, objects and archives; otherwise the project's.");
    all.include(options);
    all.value(
        "-o --output OUT",
        Path.class,
        it -> output = it,
        "The file to write; one that ends in .o is a relocatable object.");
    all.value(
        "--format F",
        ImageFormat.class,
        it -> chosenFormat = it,
        "${COMPLETION-CANDIDATES}; otherwise the ending of OUT decides.");
    all.value(
        "--entry NAME",
        String.class,
        it -> entry = it,
        "Where the program starts; otherwise at _start.");
    all.flag(
        "-g --debug",
        it -> debug = it,
        "Writes source lines and functions, as DWARF, into an object or an ELF file.");
    all.include(linker);
    all.include(layout);
    all.include(reports);
    all.flag("-v --verbose", it -> verbose = it, "Reports each file that is written.");
    all.flag("-n --nologo", _ -> {}, "");
  }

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
    Path main = ReportOptions.either(output, project, "output").orElse(null);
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
    if (asked == null
        && format == ImageFormat.PRG
        && (options.configuration != null || project.text("config").isPresent())) {
      // The configuration gives the whole file, with its load address.
      format = ImageFormat.BIN;
    }
    linker.requireDebugEffect(main == null ? null : format, this);
    Optional.ofNullable(entry).ifPresent(assembler.linking()::entry);
    Assembly assembly =
        assembler
            .format(format)
            .keepLines(reports.wantsListing(project))
            .assembleFiles(linker.configure(assembler.linking(), sources));
    terminal.diagnostics().addAll(assembly.findings());
    if (!assembly.succeeded()) {
      return FINDINGS;
    } else if (sources.stream().anyMatch(Linking::takes)) {
      IlBuild.requirePriorities(assembly);
    }
    var outputs = new OutputSet();
    List<ImageFormat> regionFormats =
        reports.addTo(outputs, assembly, project, layout, asked, main);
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
        "--map",
        "--sld");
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
}
