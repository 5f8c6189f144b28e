package dev.opwright.modula2;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.link.Linker;
import dev.opwright.il.text.Parser;
import dev.opwright.modula2.check.ProgramChecker;
import dev.opwright.modula2.lower.Lowering;
import dev.opwright.modula2.resolve.LoadedModule;
import dev.opwright.modula2.resolve.Loader;
import dev.opwright.modula2.resolve.Resolver;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Procedure;
import java.nio.file.Path;
import java.util.ArrayList;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles Modula-2 and IL files, with the parts of the library that they need, to one program. */
public final class ProgramCompiler {
  /** The passes recurse over trees whose depth only the parser's limits bound. */
  private static final long STACK_BYTES = 512L << 20;

  /** The library modules whose procedures serve as C's functions. */
  private static final List<String> C_LIBRARIES = List.of("libc", "libm");

  private static final List<String> STREAMS = List.of("stdin", "stdout", "stderr");

  private final CompilerOptions options;
  private final boolean complete;
  private final Diagnostics findings;

  private ProgramCompiler(CompilerOptions options, boolean complete, Diagnostics findings) {
    this.complete = complete;
    this.options = options;
    this.findings = findings;
  }

  /** Whether a file's name says that it is Modula-2 or IL. */
  public static boolean accepts(Path file) {
    return isIl(file) || Stream.of(".mod", ".def", ".mi").anyMatch(lowerCase(file)::endsWith);
  }

  private static boolean isIl(Path file) {
    return Stream.of(".ssa", ".qbe", ".il").anyMatch(lowerCase(file)::endsWith);
  }

  private static String lowerCase(Path file) {
    return file.toString().toLowerCase(Locale.ROOT);
  }

  /** A program that needs nothing but the host's primitives; empty if errors were found. */
  public static Optional<Program> compile(
      List<Path> files, CompilerOptions options, Diagnostics findings) {
    return new ProgramCompiler(options, true, findings).buildOnLargeStack(files);
  }

  /** The same, but what is still undefined is left for a native link to supply. */
  public static Optional<Program> compilePart(
      List<Path> files, CompilerOptions options, Diagnostics findings) {
    return new ProgramCompiler(options, false, findings).buildOnLargeStack(files);
  }

  private Optional<Program> buildOnLargeStack(List<Path> files) {
    var job = new FutureTask<>(() -> build(files));
    Thread.ofPlatform().stackSize(STACK_BYTES).daemon().start(job);
    try {
      return job.get().filter(_ -> !findings.hasErrors());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (!(e.getCause() instanceof Refusal refusal)) {
        throw new IllegalStateException(e.getCause());
      }
      findings.addAll(refusal.findings());
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private Optional<Program> build(List<Path> files) {
    List<Program> modules =
        files.stream()
            .filter(ProgramCompiler::isIl)
            .map(file -> Parser.parse(Source.read(file), findings))
            .toList();
    var outside = new OutsideSymbols(modules);
    CompilerOptions target = targetOf(modules, files);
    var loader = new Loader(target, findings);
    loader.library("Runtime");
    loader.loadFiles(files.stream().filter(file -> !isIl(file)).toList());
    loadStandIns(loader, outside);
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    CheckedProgram checked =
        ProgramChecker.check(Resolver.resolve(loader.modules(), findings), target, findings);
    Gate.inspect(checked, findings);
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    return Optional.of(link(modules, checked, outside, target));
  }

  /** IL alone says how wide its pointers are, and expects C's usual int. */
  private CompilerOptions targetOf(List<Program> modules, List<Path> files) {
    return modules.size() < files.size() || modules.isEmpty()
        ? options
        : new CompilerOptions(
            32,
            modules.getFirst().pointerBits(),
            modules.getFirst().order(),
            false,
            false,
            List.of());
  }

  private Program link(
      List<Program> modules,
      CheckedProgram checked,
      OutsideSymbols outside,
      CompilerOptions target) {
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
    var all = new ArrayList<>(modules);
    all.add(
        cNames.isEmpty()
            ? lowered
            : lowered.with(
                lowered.definitions().stream()
                    .map(
                        definition ->
                            definition.rename(symbol -> cNames.getOrDefault(symbol, symbol)))
                    .toList()));
    Predicate<String> supplied = complete ? name -> Primitive.named(name) != null : _ -> true;
    Program linked =
        Linker.link(all, List.of(standardStreams(target)), List.of(), supplied, findings);
    var borrowed = new HashSet<>(cNames.values());
    STREAMS.stream().filter(outside.needed()::contains).forEach(borrowed::add);
    return withLocal(linked, borrowed);
  }

  /** The library's procedures that take the place of others, by the symbols of those. */
  private static Map<String, Procedure> standIns(CheckedProgram checked, OutsideSymbols outside) {
    var standIns = new HashMap<String, Procedure>();
    checked
        .library()
        .forEach(
            (name, procedure) -> {
              String[] parts = name.split("\\.");
              if (C_LIBRARIES.contains(parts[0]) && !outside.defined().contains(parts[1])) {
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

  /** Hides symbols, so that a native link does not put them in place of the system's own. */
  private static Program withLocal(Program program, Set<String> symbols) {
    List<Definition> definitions =
        program.definitions().stream()
            .map(
                definition -> {
                  if (definition instanceof Function code && symbols.contains(code.name())) {
                    return new Function(
                        code.name(),
                        Linkage.LOCAL,
                        code.returns(),
                        code.parameters(),
                        code.variadic(),
                        code.blocks(),
                        code.tempCount());
                  }
                  return definition instanceof Data data && symbols.contains(data.name())
                      ? new Data(data.name(), Linkage.LOCAL, data.alignment(), data.items())
                      : definition;
                })
            .toList();
    return program.with(definitions);
  }

  /** Loads those of the C libraries that may supply what IL files and foreign modules lack. */
  private static void loadStandIns(Loader loader, OutsideSymbols outside) {
    var lacking = new HashSet<>(outside.needed());
    loader.modules().stream()
        .filter(module -> module.foreign() && !module.bundled())
        .forEach(module -> lacking.addAll(declaredBy(module)));
    for (String name : C_LIBRARIES) {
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

  /** C's three streams. For the library's libc, a FILE pointer is a file's number plus one. */
  private static Program standardStreams(CompilerOptions options) {
    Scalar pointer = Scalar.integer(options.pointerBits() / 8);
    var streams = new ArrayList<Data>();
    for (String name : STREAMS) {
      streams.add(
          new Data(
              name,
              Linkage.EXPORTED,
              pointer.alignment(),
              List.of(new Data.Constant(pointer, streams.size() + 1L))));
    }
    return new Program(options.pointerBits(), options.order(), streams);
  }
}
