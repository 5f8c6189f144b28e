package dev.opwright.cli;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Project;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.driver.CSources;
import dev.opwright.isa.Processor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How assembly source is read. Each option given here overrides the project file's. */
final class AssemblerOptions {
  @Option(
      names = "--isa",
      paramLabel = "ISA",
      description = "A bundled processor's name, or the path of a description.")
  @Nullable String isa;

  @Option(
      names = "--dialect",
      paramLabel = "D",
      description = "${COMPLETION-CANDIDATES}; otherwise the description's.")
  @Nullable Dialect dialect;

  @Option(
      names = {"-O", "--origin"},
      paramLabel = "N",
      description = "Where code starts, or where a raw image is loaded.")
  @Nullable Long origin;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      description = "A memory map and host from the description.")
  @Nullable String device;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "An ld65 configuration, which places the segments of ca65 sources.")
  @Nullable Path configuration;

  @Option(
      names = {"-I", "--include"},
      paramLabel = "DIR",
      description = "A folder to look for included files and imported modules in.")
  List<Path> includeFolders = new ArrayList<>();

  @Option(
      names = {"-D", "--define"},
      paramLabel = "NAME[=VALUE]",
      description = "Defines a constant; without a value, as 1.")
  List<String> defines = new ArrayList<>();

  @Option(
      names = {"-i", "--case-insensitive"},
      description = "Ignores letter case in names.")
  boolean ignoreCase;

  @Option(
      names = {"-W", "--enable-warnings"},
      description = "Warns of labels that are never used.")
  boolean warnUnused;

  @Option(
      names = {"-M", "--max-code-size"},
      paramLabel = "N",
      description = "The most cells that the output may span.")
  @Nullable Long maxSize;

  @Option(names = "--allow-overlap", description = "Lets later bytes replace earlier ones.")
  boolean allowOverlap;

  @Option(names = "--gc-modules", description = "Leaves out modules that nothing uses.")
  boolean sweepModules;

  @Option(names = "--gc-libraries", description = "Leaves out libraries that nothing uses.")
  boolean sweepLibraries;

  @Option(
      names = "--project",
      paramLabel = "FILE",
      description = "The project file; otherwise opwright.toml, here or beside the first source.")
  @Nullable Path projectFile;

  // FantASM's switches, which name bundled descriptions.
  @Option(
      names = {"-N", "--z80n"},
      hidden = true)
  boolean next;

  @Option(
      names = {"-c", "--cspect"},
      hidden = true)
  boolean cspect;

  /** The project file that applies to these sources. */
  Project project(List<Path> sources) {
    if (projectFile != null) {
      return Project.read(projectFile);
    }
    Path here = Path.of(Project.FILE_NAME);
    Path beside = sources.isEmpty() ? here : sources.getFirst().resolveSibling(here);
    Inputs.note(here);
    return Stream.of(beside, here)
        .filter(Inputs::isFile)
        .findFirst()
        .map(Project::read)
        .orElse(Project.NONE);
  }

  static List<Path> sources(List<Path> given, Project project) {
    List<Path> sources = given.isEmpty() ? project.sources() : given;
    if (sources.isEmpty()) {
      throw new Subcommand.Misuse(
          "no source file is named", "name one, or set `sources` in " + Project.FILE_NAME);
    }
    return sources;
  }

  /** A misspelt folder would let a file of the same name in another be taken. */
  static List<Path> folders(List<Path> given) {
    for (Path folder : given) {
      if (!Files.isDirectory(folder)) {
        throw new Subcommand.Misuse(
            "-I names " + folder + ", which is no folder", "correct it, or remove it");
      }
    }
    return given;
  }

  private @Nullable String switched() {
    return cspect ? "cspect" : next ? "z80n" : null;
  }

  Processor processor(Project project) {
    String switched = switched();
    // FantASM's switches widen the Z80, so `--isa z80 -N` is no contradiction.
    if (switched != null && isa != null && !isa.equals("z80") && !isa.equals(switched)) {
      throw Subcommand.Misuse.noEffect("--isa " + isa, "with --" + switched);
    }
    String name = switched != null ? switched : isa != null ? isa : project.isa().orElse(null);
    if (name == null) {
      throw new Subcommand.Misuse(
          "no processor is named", "add --isa, or set `isa` in " + Project.FILE_NAME);
    }
    return HeadStart.load(name);
  }

  /** The one set-up of every command that assembles. */
  Assembler assembler(Processor processor, Project project) {
    if (origin != null) {
      Numbers.requireAddress("--origin", origin, processor);
    }
    if (maxSize != null && maxSize < 0) {
      throw new Subcommand.Misuse("--max-code-size cannot be negative", null);
    }
    String switched = switched();
    var assembler = new Assembler(processor);
    if (switched != null) {
      assembler.report(
          Diagnostic.ofBuild(
              AsmCode.DEPRECATED, "--" + switched + " is now spelled --isa " + switched));
    }
    folders(includeFolders).forEach(assembler::includeFolder);
    project.configure(assembler);
    var values = new HashMap<String, String>();
    for (String define : defines) {
      String[] sides = define.split("=", 2);
      String name = sides[0].strip();
      String value = sides.length == 2 ? sides[1] : "1";
      if (!values.computeIfAbsent(name, _ -> value).equals(value)) {
        throw new Subcommand.Misuse("--define gives " + name + " two values", "keep one");
      }
      assembler.define(name, value);
    }
    Optional.ofNullable(dialect).ifPresent(assembler::dialect);
    Optional.ofNullable(origin).ifPresent(assembler::origin);
    Optional.ofNullable(device).ifPresent(assembler::device);
    Optional.ofNullable(configuration).ifPresent(assembler::configuration);
    Optional.ofNullable(maxSize).ifPresent(assembler::maxSize);
    return assembler
        .reader(
            file ->
                CSources.isPreprocessedAssembly(file) && assembler.dialect() == Dialect.GNU
                    ? preprocessed(file, assembler, processor, project)
                    : Source.read(file))
        .ignoreCase(ignoreCase || project.flag("case-insensitive"))
        .warnOfUnusedLabels(warnUnused || project.flag("enable-warnings"))
        .allowOverlap(allowOverlap || project.flag("allow-overlap"))
        .sweepModules(sweepModules || project.flag("gc-modules"))
        .sweepLibraries(sweepLibraries || project.flag("gc-libraries"));
  }

  private Source preprocessed(
      Path file, Assembler assembler, Processor processor, Project project) {
    var options = new COptions.Builder();
    project.defines().forEach((name, value) -> options.accept("-D" + name + "=" + value));
    defines.forEach(it -> options.accept("-D" + it));
    folders(includeFolders).forEach(it -> options.accept("-I" + it));
    project.includeFolders().forEach(it -> options.accept("-I" + it));
    return CSources.readAssembly(file, processor, options.build(), assembler::report);
  }
}
