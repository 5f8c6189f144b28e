package dev.opwright.cli;

import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.diagnostics.Source;
import dev.opwright.driver.CSources;
import dev.opwright.driver.Dependencies;
import dev.opwright.driver.IlBuild;
import dev.opwright.driver.NativeBuild;
import dev.opwright.images.OutputSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files of a {@code compile} that links nothing, under the names that {@code cc} gives them.
 */
record CompileOutputs(Compiling job, IlBuild il, @Nullable Path output, OutputSet files) {
  private CcArguments cc() {
    return job.cc();
  }

  private static Path withEnding(Path file, String ending) {
    return file.resolveSibling(
        String.valueOf(file.getFileName()).replaceFirst("(\\.[^.]*)?$", ending));
  }

  private static Path here(Path source, String ending) {
    return withEnding(Path.of(String.valueOf(source.getFileName())), ending);
  }

  /** Text goes to standard output unless a file is named. */
  void addText(@Nullable Path file, String text) {
    if (file == null || file.toString().equals("-")) {
      job.terminal().out().writeBytes(Source.bytes(text));
    } else {
      files.add(file, Source.bytes(text), false);
    }
  }

  /** For {@code -E}, {@code -M} and {@code -MM}. */
  void preprocess() {
    var text = new StringBuilder();
    boolean onlyRules = cc().stage == CcArguments.Stage.RULES;
    for (Path source : job.inputs()) {
      if (!CSources.accepts(source)
          && !CSources.isPreprocessedAssembly(source)
          && !source.toString().endsWith(".h")) {
        throw new Misuse(source + " is not read by the C preprocessor", null);
      }
      Optional<String> result = il.c().preprocess(source);
      result.ifPresent(
          it -> text.append(onlyRules ? rule(here(source, ".o"), List.of(source)) : it));
      if (result.isPresent() && !onlyRules) {
        addRules(here(source, ".o"), output != null ? output : here(source, ".o"), List.of(source));
      }
    }
    if (!job.terminal().diagnostics().hasErrors()) {
      addText(onlyRules && cc().rulesFile != null ? cc().rulesFile : output, text.toString());
    }
  }

  /**
   * Each file of C or assembly gives its own output, unless one is named. All Modula-2 and IL give
   * one.
   */
  private List<List<Path>> units() {
    if (output != null
        && (job.inputs().size() == 1 || job.inputs().stream().allMatch(IlBuild::accepts))) {
      return List.of(job.inputs());
    } else if (output != null) {
      throw new Misuse(
          "assembly cannot become part of another file's object",
          "give it a command of its own, or leave out -o");
    }
    var units = new ArrayList<List<Path>>();
    var together = new ArrayList<Path>();
    for (Path file : job.inputs()) {
      if (IlBuild.accepts(file) && !CSources.accepts(file)) {
        together.add(file);
      } else {
        units.add(List.of(file));
      }
    }
    if (!together.isEmpty()) {
      units.add(together);
    }
    return units;
  }

  void addObjects(NativeBuild build) {
    for (List<Path> unit : units()) {
      Path file = output != null ? output : here(unit.getFirst(), ".o");
      build.object(unit).ifPresent(bytes -> files.add(file, bytes, false));
      addRules(file, file, unit);
    }
  }

  void addAssembly(NativeBuild build) {
    for (List<Path> unit : units()) {
      Path first = unit.getFirst();
      Path file = output != null ? output : here(first, ".s");
      (IlBuild.accepts(first) ? build.plainAssembly(unit) : il.c().preprocess(first))
          .ifPresent(text -> addText(file, text));
      addRules(output != null ? output : here(first, ".o"), file, unit);
    }
  }

  /** With {@code -MD} or {@code -MMD}, adds a file of rules beside another. */
  void addRules(Path target, Path beside, List<Path> sources) {
    if (cc().writesRules && sources.stream().anyMatch(il.c().included()::containsKey)) {
      addText(
          cc().rulesFile != null ? cc().rulesFile : withEnding(beside, ".d"),
          rule(target, sources));
    }
  }

  private String rule(Path target, List<Path> sources) {
    List<Path> system = cc().omitsSystemHeaders ? job.options().c().systemPath() : List.of();
    return Dependencies.rule(
        cc().targets.isEmpty()
            ? Dependencies.quoted(target.toString())
            : String.join(" ", cc().targets),
        sources,
        sources.stream()
            .flatMap(it -> il.c().included().getOrDefault(it, List.of()).stream())
            .filter(it -> system.stream().noneMatch(it::startsWith))
            .toList(),
        cc().addsEmptyRules);
  }
}
