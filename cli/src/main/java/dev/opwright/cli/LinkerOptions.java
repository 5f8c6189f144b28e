package dev.opwright.cli;

import dev.opwright.assembler.Linking;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.ImageFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How objects, archives and sources are linked. The spellings are GNU ld's. */
final class LinkerOptions {
  @Option(
      names = {"-T", "--script"},
      paramLabel = "FILE",
      description = "A linker script, in GNU ld's language.")
  List<Path> scripts = new ArrayList<>();

  @Option(
      names = {"-l", "--library"},
      paramLabel = "NAME",
      description = "Links what is needed of libNAME.a.")
  List<String> libraries = new ArrayList<>();

  @Option(
      names = {"-L", "--library-path"},
      paramLabel = "DIR",
      description = "A folder to look for libraries and scripts in.")
  List<Path> folders = new ArrayList<>();

  @Option(
      names = "--whole-archive",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Links every member of these archives.")
  List<Path> whole = new ArrayList<>();

  @Option(
      names = "--defsym",
      paramLabel = "NAME=VALUE",
      description = "Defines a global name, by a script's expression.")
  List<String> symbols = new ArrayList<>();

  @Option(
      names = {"-u", "--undefined"},
      paramLabel = "NAME",
      description = "Links a name even if nothing refers to it.")
  List<String> required = new ArrayList<>();

  @Option(
      names = "--gc-sections",
      description = "Leaves out the sections that nothing leads to from the entry.")
  boolean sweepsSections;

  @Option(names = "--strip-debug", description = "Leaves out the objects' debug information.")
  boolean stripsDebug;

  // Every archive is searched until no name is missing, as if all stood in one group.
  @Option(
      names = {"--start-group", "--end-group", "--no-whole-archive"},
      hidden = true)
  boolean[] groupMarks = {};

  /** Whether they leave work for the linker even if all the inputs are compiled. */
  boolean needLinker() {
    return sweepsSections || !scripts.isEmpty() || !symbols.isEmpty() || !required.isEmpty();
  }

  boolean namesArchives() {
    return !whole.isEmpty() || !libraries.isEmpty();
  }

  /** Refuses -g unless it reaches the output, which is of this format if there is one. */
  void requireDebugEffect(@Nullable ImageFormat format, Subcommand command) {
    if (format != ImageFormat.ELF) {
      command.forbid("unless the output is an ELF file or an object", "--debug");
    } else if (stripsDebug) {
      command.forbid("with --strip-debug", "--debug");
    }
  }

  /** Sets a link up, and gives its files: the given ones, and then the libraries. */
  List<Path> configure(Linking linking, List<Path> given) {
    configure(linking);
    return withLibraries(given, Set.of());
  }

  /**
   * The same files for compiled code, which has its own C library unless a folder holds another.
   */
  List<Path> withLibrariesOfCc(List<Path> given) {
    return withLibraries(given, Set.of("c", "m", "gcc"));
  }

  void configure(Linking linking) {
    scripts.forEach(it -> linking.script(Inputs.isFile(it) ? it : find(it.toString()).orElse(it)));
    folders.forEach(linking::folder);
    whole.forEach(linking::wholeArchive);
    required.forEach(linking::require);

    for (String symbol : symbols) {
      String[] sides = symbol.split("=", 2);
      if (sides.length < 2 || !sides[0].strip().matches("[\\w.$]+") || sides[1].contains(";")) {
        throw new Subcommand.Misuse("--defsym cannot take `" + symbol + "`", "write NAME=VALUE");
      }
      linking.define(sides[0], sides[1]);
    }
    linking.sweepSections(sweepsSections).stripDebug(stripsDebug);
  }

  private List<Path> withLibraries(List<Path> given, Set<String> builtIn) {
    var files = new ArrayList<>(given);
    files.addAll(whole);
    for (String name : libraries) {
      String file = name.startsWith(":") ? name.substring(1) : "lib" + name + ".a";
      if (builtIn.contains(name) && find(file).isEmpty()) {
        continue;
      }
      files.add(
          find(file)
              .orElseThrow(
                  () ->
                      new Subcommand.Misuse(
                          "cannot find "
                              + file
                              + (folders.isEmpty()
                                  ? ""
                                  : " in "
                                      + folders.stream()
                                          .map(Path::toString)
                                          .collect(Collectors.joining(", "))),
                          "name its folder with -L")));
    }
    return files;
  }

  private Optional<Path> find(String file) {
    return folders.stream().map(it -> it.resolve(file)).filter(Inputs::isFile).findFirst();
  }
}
