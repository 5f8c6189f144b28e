package dev.opwright.modula2;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.scan.DeepStack;
import dev.opwright.il.Program;
import dev.opwright.modula2.check.ProgramChecker;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.lower.Lowering;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.resolve.LoadedModule;
import dev.opwright.modula2.resolve.Loader;
import dev.opwright.modula2.resolve.Resolver;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Feature;
import dev.opwright.runtime.FrontEnd;
import dev.opwright.runtime.OutsideSymbols;
import dev.opwright.runtime.Priorities;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The Modula-2 front end. */
public record Modula2(CompilerOptions options) implements FrontEnd {

  /** Whether a file's name says that it is Modula-2. */
  public static boolean accepts(Path file) {
    return Stream.of(".mod", ".def", ".mi")
        .anyMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith);
  }

  @Override
  public int longBits() {
    return Math.min(64, 2 * options.wordBits());
  }

  @Override
  public Optional<Program> compile(List<Path> files, OutsideSymbols outside, Diagnostics findings) {
    return DeepStack.run(() -> build(files, outside, findings));
  }

  private Optional<Program> build(List<Path> files, OutsideSymbols outside, Diagnostics findings) {
    var loader = new Loader(options, findings);
    loader.library("Runtime");
    loader.loadFiles(files);
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    CheckedProgram checked =
        ProgramChecker.check(Resolver.resolve(loader.modules(), findings), options, findings);
    for (Feature.Use use : checked.features()) {
      findings.add(
          Diagnostic.at(
              Modula2Code.UNSUPPORTED, use.span(), use.feature().subject() + " not supported"));
    }
    List<String> withPriority =
        loader.modules().stream()
            .map(LoadedModule::units)
            .flatMap(List::stream)
            .flatMap(it -> it.withPriority().stream())
            .map(Name::text)
            .toList();
    return findings.hasErrors()
        ? Optional.empty()
        : Optional.of(Priorities.noted(Lowering.lower(checked, options, outside), withPriority));
  }
}
