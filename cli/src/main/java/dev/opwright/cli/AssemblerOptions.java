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
import dev.opwright.readers.Descriptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How assembly source is read. Each option given here overrides the project file's. */
final class AssemblerOptions implements Options.Group {
  @Nullable String isa;
  @Nullable Dialect dialect;
  @Nullable Long origin;
  @Nullable String device;
  @Nullable Path configuration;
  List<Path> includeFolders = new ArrayList<>();
  final List<String> defines = new ArrayList<>();
  boolean ignoreCase;
  boolean warnUnused;
  @Nullable Long maxSize;
  boolean allowOverlap;
  boolean sweepModules;
  boolean sweepLibraries;
  @Nullable Path projectFile;

  // FantASM's switches, which name bundled descriptions.
  boolean next;
  boolean cspect;

  @Override
  public void declare(Options options) {
    options.value(
        "--isa ISA",
        String.class,
        it -> isa = it,
        "A bundled processor's name, or the path of a description.");
    options.value(
        "--dialect D",
        Dialect.class,
        it -> dialect = it,
        "${COMPLETION-CANDIDATES}; otherwise the description's.");
    options.value(
        "-O --origin N",
        Long.class,
        it -> origin = it,
        "Where code starts, or where a raw image is loaded.");
    options.value(
        "--device NAME",
        String.class,
        it -> device = it,
        "A memory map and host from the description.");
    options.value(
        "--config FILE",
        Path.class,
        it -> configuration = it,
        "An ld65 configuration, which places the segments of ca65 sources.");
    options.values(
        "-I --include DIR",
        Path.class,
        includeFolders,
        "A folder to look for included files and imported modules in.");
    options.values(
        "-D --define NAME[=VALUE]",
        String.class,
        defines,
        "Defines a constant; without a value, as 1.");
    options.flag("-i --case-insensitive", it -> ignoreCase = it, "Ignores letter case in names.");
    options.flag(
        "-W --enable-warnings", it -> warnUnused = it, "Warns of labels that are never used.");
    options.value(
        "-M --max-code-size N",
        Long.class,
        it -> maxSize = it,
        "The most cells that the output may span.");
    options.flag(
        "--allow-overlap", it -> allowOverlap = it, "Lets later bytes replace earlier ones.");
    options.flag("--gc-modules", it -> sweepModules = it, "Leaves out modules that nothing uses.");
    options.flag(
        "--gc-libraries", it -> sweepLibraries = it, "Leaves out libraries that nothing uses.");
    options.value(
        "--project FILE",
        Path.class,
        it -> projectFile = it,
        "The project file; otherwise opwright.toml, here or beside the first source.");
    options.flag("-N --z80n", it -> next = it, "");
    options.flag("-c --cspect", it -> cspect = it, "");
  }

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
    return Descriptions.load(name);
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
