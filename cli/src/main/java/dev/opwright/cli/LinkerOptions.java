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

/** How objects, archives and sources are linked. The spellings are GNU ld's. */
final class LinkerOptions implements Options.Group {
  final List<Path> scripts = new ArrayList<>();
  final List<String> libraries = new ArrayList<>();
  final List<Path> folders = new ArrayList<>();
  final List<Path> whole = new ArrayList<>();
  final List<String> symbols = new ArrayList<>();
  final List<String> required = new ArrayList<>();
  boolean sweepsSections;
  boolean stripsDebug;

  @Override
  public void declare(Options options) {
    options.values(
        "-T --script FILE", Path.class, scripts, "A linker script, in GNU ld's language.");
    options.values(
        "-l --library NAME", String.class, libraries, "Links what is needed of libNAME.a.");
    options.values(
        "-L --library-path DIR",
        Path.class,
        folders,
        "A folder to look for libraries and scripts in.");
    options
        .values("--whole-archive FILE", Path.class, whole, "Links every member of these archives.")
        .arity("1..*");
    options.values(
        "--defsym NAME=VALUE",
        String.class,
        symbols,
        "Defines a global name, by a script's expression.");
    options.values(
        "-u --undefined NAME",
        String.class,
        required,
        "Links a name even if nothing refers to it.");
    options.flag(
        "--gc-sections",
        it -> sweepsSections = it,
        "Leaves out the sections that nothing leads to from the entry.");
    options.flag(
        "--strip-debug", it -> stripsDebug = it, "Leaves out the objects' debug information.");
    // Every archive is searched until no name is missing, as if all stood in one group.
    options.flag("--start-group --end-group --no-whole-archive", _ -> {}, "");
  }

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
