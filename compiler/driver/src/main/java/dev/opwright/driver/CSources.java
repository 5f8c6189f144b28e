package dev.opwright.driver;

import dev.opwright.backend.Backend;
import dev.opwright.c.CCompiler;
import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Program;
import dev.opwright.isa.Processor;
import dev.opwright.runtime.CLibrary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs the C front end on the files of one build, and remembers what each includes. */
public final class CSources {
  private record Outcome(Optional<CCompiler.Output<Program>> output, Diagnostics findings) {}

  private final CCompiler compiler;
  private final Diagnostics findings;
  private final Map<Path, List<Path>> included = new LinkedHashMap<>();

  /** The symbols that the sources declare as functions. */
  final Set<String> functions = ConcurrentHashMap.newKeySet();

  CSources(CCompiler compiler, Diagnostics findings) {
    this.compiler = compiler;
    this.findings = findings;
  }

  /** Whether a file's name says that it is C. */
  public static boolean accepts(Path file) {
    return CCompiler.accepts(file);
  }

  /** Whether it says that the file is assembly that the C preprocessor reads first. */
  public static boolean isPreprocessedAssembly(Path file) {
    return file.toString().endsWith(".S") || file.toString().endsWith(".sx");
  }

  /** For each file that has been read, the user's files that it includes. */
  public Map<Path, List<Path>> included() {
    return included;
  }

  /** The text of C or of assembly, after the preprocessor; empty after an error. */
  public Optional<String> preprocess(Path file) {
    Source source = Source.read(file);
    return noted(
        file,
        isPreprocessedAssembly(file)
            ? compiler.preprocessAssembly(source, findings)
            : compiler.preprocess(source, findings));
  }

  /** Reads a source of assembly, through the preprocessor if its name asks for that. */
  public Source readAssembly(Path file) {
    return !isPreprocessedAssembly(file)
        ? Source.read(file)
        : Source.of(file.toString(), preprocess(file).orElseThrow(() -> new Refusal(List.of())));
  }

  /** The same for a build that has no C, on a processor that need not suit the compiler. */
  public static Source readAssembly(
      Path file, Processor processor, COptions options, Consumer<Diagnostic> warnings) {
    var findings = new Diagnostics();
    var compiler = new CCompiler(Backend.modelForAssembly(processor), options, CLibrary.HEADERS);
    String text =
        new CSources(compiler, findings)
            .preprocess(file)
            .orElseThrow(() -> new Refusal(findings.sorted()));
    findings.sorted().forEach(warnings);
    return Source.of(file.toString(), text);
  }

  /** The modules of those files that have no errors. */
  List<Program> compile(List<Path> files) {
    List<Outcome> outcomes =
        files.size() < 2 ? files.stream().map(this::compile).toList() : compileAtOnce(files);
    var modules = new ArrayList<Program>();
    for (int at = 0; at < files.size(); at++) {
      findings.addAll(outcomes.get(at).findings.sorted());
      noted(files.get(at), outcomes.get(at).output).ifPresent(modules::add);
    }
    return modules;
  }

  /**
   * The threads are new, since only so do they inherit the job's list of the files that it reads.
   */
  private List<Outcome> compileAtOnce(List<Path> files) {
    try (ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(files.size(), Runtime.getRuntime().availableProcessors()))) {
      return files.stream()
          .map(file -> CompletableFuture.supplyAsync(() -> compile(file), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private Outcome compile(Path file) {
    var own = new Diagnostics();
    try {
      return new Outcome(compiler.compile(Source.read(file), own, functions::add), own);
    } catch (Refusal refusal) {
      own.addAll(refusal.findings());
      return new Outcome(Optional.empty(), own);
    }
  }

  private <T> Optional<T> noted(Path file, Optional<CCompiler.Output<T>> output) {
    output.ifPresent(it -> included.put(file, it.included()));
    return output.map(CCompiler.Output::result);
  }
}
