package dev.opwright.c;

import dev.opwright.c.check.UnitChecker;
import dev.opwright.c.lower.Lowering;
import dev.opwright.c.options.COptions;
import dev.opwright.c.options.Headers;
import dev.opwright.c.preprocess.Preprocessor;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.TextOutput;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Parser;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Unit;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.DeepStack;
import dev.opwright.il.DataModel;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Program;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The C front end. It keeps no state, so it may compile several files at once. Each job gives
 * nothing if it has reported an error.
 *
 * @param intrinsics the processor's instructions, which programs may call
 */
public record CCompiler(
    DataModel model, Intrinsic.Table intrinsics, COptions options, Headers bundled) {

  /**
   * What a job gives.
   *
   * @param included the user's files that were included or embedded, each once
   */
  public record Output<T>(T result, List<Path> included) {}

  /** Where a name is defined or else declared, and how. */
  public record Declared(Span place, String declaration) {}

  /** The work of a job on the tokens of a source; null after an error. */
  private interface Stages<T> {
    @Nullable T run(Preprocessor tokens, Reporter reporter);
  }

  /** The options may override parts of the model. */
  public CCompiler {
    model =
        new DataModel(
            model.intBits(),
            model.pointerBits(),
            model.order(),
            options.has(COptions.Flag.SIGNED_CHAR)
                || model.signedChar() && !options.has(COptions.Flag.UNSIGNED_CHAR),
            model.doubleBits(),
            model.longDoubleBits(),
            model.wideCharBits(),
            model.maxAlignment(),
            options.has(COptions.Flag.SHORT_ENUMS)
                || model.shortEnums() && !options.has(COptions.Flag.NO_SHORT_ENUMS),
            model.macros());
  }

  /** For a machine that has no intrinsics. */
  public CCompiler(DataModel model, COptions options, Headers bundled) {
    this(model, Intrinsic.Table.NONE, options, bundled);
  }

  /** Whether a file's name says that it is C. */
  public static boolean accepts(Path file) {
    return file.toString().endsWith(".c") || file.toString().endsWith(".i");
  }

  public Optional<Output<Program>> compile(Source source, Diagnostics findings) {
    return compile(source, findings, _ -> {});
  }

  /** Also tells which symbols are functions, as IL does not for those that it leaves undefined. */
  public Optional<Output<Program>> compile(
      Source source, Diagnostics findings, Consumer<String> functions) {
    return run(
        source,
        Preprocessor.Mode.COMPILE,
        findings,
        (tokens, reporter) -> {
          if (!(check(tokens, reporter) instanceof Unit unit)) {
            return null;
          }
          unit.symbols().stream()
              .filter(it -> it.type.isFunction())
              .forEach(it -> functions.accept(it.label()));
          return Lowering.lower(unit, model, options);
        });
  }

  /** Reports the findings, and gives the functions and variables that have linkage, by name. */
  public Map<String, Declared> check(Source source, Diagnostics findings) {
    var declared = new HashMap<String, Declared>();
    run(
        source,
        Preprocessor.Mode.COMPILE,
        findings,
        (tokens, reporter) -> {
          Unit unit = check(tokens, reporter);
          for (Symbol symbol : unit == null ? List.<Symbol>of() : unit.symbols()) {
            if (symbol.storage != Symbol.Storage.LOCAL) {
              declared.put(
                  symbol.name, new Declared(symbol.at.span(), symbol.type.declaring(symbol.name)));
            }
          }
          return unit;
        });
    return declared;
  }

  /** The text that {@code -E} prints. */
  public Optional<Output<String>> preprocess(Source source, Diagnostics findings) {
    return run(source, Preprocessor.Mode.TEXT, findings, (tokens, _) -> text(tokens, false));
  }

  /** For a {@code .S} file: assembly, without line markers. */
  public Optional<Output<String>> preprocessAssembly(Source source, Diagnostics findings) {
    return run(source, Preprocessor.Mode.ASSEMBLY, findings, (tokens, _) -> text(tokens, true));
  }

  private String text(Preprocessor tokens, boolean assembly) {
    String text = TextOutput.of(tokens, !options.has(COptions.Flag.NO_LINE_MARKERS), assembly);
    return options.has(COptions.Flag.LIST_MACROS) ? tokens.definitions() : text;
  }

  /** A tree with parts missing is not checked, since each use of them would be one more error. */
  private @Nullable Unit check(Preprocessor tokens, Reporter reporter) {
    List<Declaration> declarations = new Parser(tokens::next, reporter).unit();
    if (reporter.errorCount() > 0) {
      return null;
    }
    Unit unit = UnitChecker.check(declarations, tokens, model, intrinsics, options, reporter);
    return reporter.errorCount() > 0 ? null : unit;
  }

  private <T> Optional<Output<T>> run(
      Source source, Preprocessor.Mode mode, Diagnostics findings, Stages<T> stages) {
    var own = new Diagnostics();
    try {
      return DeepStack.run(
          () -> {
            var reporter = new Reporter(own, options.warnings());
            var tokens =
                new Preprocessor(
                    source,
                    model,
                    options,
                    bundled,
                    UnitChecker.features(intrinsics),
                    mode,
                    reporter);
            T result = stages.run(tokens, reporter);
            return result == null || own.hasErrors()
                ? Optional.empty()
                : Optional.of(new Output<>(result, tokens.included()));
          });
    } catch (Refusal refusal) {
      own.addAll(refusal.findings());
      return Optional.empty();
    } finally {
      findings.addAll(own.sorted());
    }
  }
}
