package dev.opwright.modula2;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Program;
import dev.opwright.modula2.check.ProgramChecker;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.lower.Lowering;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.resolve.LoadedModule;
import dev.opwright.modula2.resolve.Loader;
import dev.opwright.modula2.resolve.Resolver;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Feature;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.runtime.CLibrary;
import dev.opwright.runtime.FrontEnd;
import dev.opwright.runtime.OutsideSymbols;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Modula-2 front end. */
public record Modula2(CompilerOptions options) implements FrontEnd {
  /** The stages recurse over trees whose depth only the parser's limits bound. */
  private static final long STACK_BYTES = 512L << 20;

  /** Whether a file's name says that it is Modula-2. */
  public static boolean accepts(Path file) {
    return Stream.of(".mod", ".def", ".mi")
        .anyMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith);
  }

  @Override
  public Optional<Output> compile(List<Path> files, OutsideSymbols outside, Diagnostics findings) {
    var job = new FutureTask<>(() -> build(files, outside, findings));
    Thread.ofPlatform().stackSize(STACK_BYTES).daemon().start(job);
    try {
      return job.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Refusal refusal
          ? refusal
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private Optional<Output> build(List<Path> files, OutsideSymbols outside, Diagnostics findings) {
    // IL alone says what its machine is, and expects C's usual int.
    CompilerOptions target =
        files.isEmpty()
                && !outside.modules().isEmpty()
                && outside.modules().getFirst() instanceof Program first
            ? new CompilerOptions(32, first.pointerBits(), first.order(), false, false, List.of())
            : options;
    var loader = new Loader(target, findings);
    loader.library("Runtime");
    loader.loadFiles(files);
    loadStandIns(loader, outside);
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    CheckedProgram checked =
        ProgramChecker.check(Resolver.resolve(loader.modules(), findings), target, findings);
    for (Feature.Use use : checked.features()) {
      findings.add(
          Diagnostic.at(
              Modula2Code.UNSUPPORTED, use.span(), use.feature().subject() + " not supported"));
    }
    return findings.hasErrors() ? Optional.empty() : Optional.of(lower(checked, outside, target));
  }

  /** The library's procedures that IL files call get their C names. */
  private static Output lower(
      CheckedProgram checked, OutsideSymbols outside, CompilerOptions target) {
    Map<String, Procedure> standIns = standIns(checked, outside);
    var wanted = new HashSet<>(outside.needed());
    var cNames = new HashMap<String, String>();
    for (String name : outside.needed()) {
      if (standIns.get(name) instanceof Procedure standIn) {
        wanted.add(standIn.symbol());
        cNames.put(standIn.symbol(), name);
      }
    }
    Program lowered = Lowering.lower(checked, target, standIns, wanted);
    if (!cNames.isEmpty()) {
      lowered =
          lowered.with(
              lowered.definitions().stream()
                  .map(it -> it.rename(symbol -> cNames.getOrDefault(symbol, symbol)))
                  .toList());
    }
    return new Output(lowered, Set.copyOf(cNames.values()));
  }

  /** The library's procedures that take the place of others, by the symbols of those. */
  private static Map<String, Procedure> standIns(CheckedProgram checked, OutsideSymbols outside) {
    var standIns = new HashMap<String, Procedure>();
    checked
        .library()
        .forEach(
            (name, procedure) -> {
              String[] parts = name.split("\\.");
              if (CLibrary.MODULES.contains(parts[0]) && !outside.defined().contains(parts[1])) {
                standIns.put(parts[1], procedure);
              }
            });
    Procedure realFormat = checked.library().get("Formats.Real");
    if (realFormat != null && !checked.passesVariadicReals() && !outside.passesVariadicReals()) {
      // Then printf can never meet one, and a small machine is spared the code.
      standIns.put(
          realFormat.symbol(), Objects.requireNonNull(checked.library().get("Formats.NoReal")));
    }
    return standIns;
  }

  /** Loads those of the C libraries that may supply what IL files and foreign modules lack. */
  private static void loadStandIns(Loader loader, OutsideSymbols outside) {
    var lacking = new HashSet<>(outside.needed());
    loader.modules().stream()
        .filter(module -> module.foreign() && !module.bundled())
        .forEach(module -> lacking.addAll(declaredBy(module)));
    for (String name : CLibrary.MODULES) {
      if (!lacking.isEmpty()) {
        lacking.removeAll(declaredBy(Objects.requireNonNull(loader.library(name))));
      }
    }
  }

  private static Set<String> declaredBy(LoadedModule module) {
    return Objects.requireNonNull(module.definition()).block().declarations().stream()
        .map(declaration -> declaration.name().text())
        .collect(Collectors.toSet());
  }
}
