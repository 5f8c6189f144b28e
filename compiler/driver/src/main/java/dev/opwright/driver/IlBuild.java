package dev.opwright.driver;

import dev.opwright.assembler.Assembly;
import dev.opwright.c.CCompiler;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.DataModel;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.images.Symbol;
import dev.opwright.modula2.Modula2;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.runtime.CLibrary;
import dev.opwright.runtime.LinkDriver;
import dev.opwright.runtime.OutsideSymbols;
import dev.opwright.runtime.Priorities;
import dev.opwright.runtime.UserCode;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles C, Modula-2 and IL files to one program of IL. Each result is empty after an error. */
public final class IlBuild {
  private final CompilerOptions modula2;
  private final DataModel model;
  private final boolean isForProcessor;
  private final CSources c;
  private final Diagnostics findings;

  /** The functions that handle interrupts by their names alone. */
  final Set<String> handlers = new HashSet<>();

  /** With no model, the build is for no processor: for the interpreter, or for QBE. */
  IlBuild(
      BuildOptions options,
      @Nullable DataModel machine,
      Intrinsic.Table intrinsics,
      Diagnostics findings) {
    CompilerOptions usual = CompilerOptions.DEFAULT;
    this.modula2 =
        machine == null
            ? options.forTarget(usual.wordBits(), usual.pointerBits(), usual.order())
            : options.forTarget(machine.intBits(), machine.pointerBits(), machine.order());
    this.model =
        machine != null
            ? machine
            : DataModel.of(
                Math.min(32, modula2.wordBits()), modula2.pointerBits(), modula2.order());
    this.isForProcessor = machine != null;
    this.c =
        new CSources(new CCompiler(model, intrinsics, options.c(), CLibrary.HEADERS), findings);
    this.findings = findings;
  }

  public static IlBuild of(BuildOptions options, Diagnostics findings) {
    return new IlBuild(options, null, Intrinsic.Table.NONE, findings);
  }

  /** Whether a file's name says that it is C, Modula-2 or IL. */
  public static boolean accepts(Path file) {
    return LinkDriver.isIl(file) || Modula2.accepts(file) || CSources.accepts(file);
  }

  public CSources c() {
    return c;
  }

  /** The sources alone. {@code others} are the names of the objects that they are linked with. */
  Optional<UserCode> compile(List<Path> sources, OutsideSymbols others) {
    List<Path> ofC = sources.stream().filter(CSources::accepts).toList();
    List<Path> rest = sources.stream().filter(it -> !CSources.accepts(it)).toList();
    DataModel machine = model;
    if (ofC.isEmpty() && !rest.isEmpty() && others == OutsideSymbols.NONE) {
      // IL says itself what its machine is, and Modula-2's REAL has 64 bits on any.
      boolean agrees =
          modula2.pointerBits() == model.pointerBits() && modula2.order() == model.order();
      machine =
          isForProcessor
                  && agrees
                  && model.doubleBits() == 64
                  && !rest.stream().allMatch(LinkDriver::isIl)
              ? model
              : null;
    }
    return new LinkDriver(new Modula2(modula2), modula2.lines(), findings)
        .join(rest, c.compile(ofC), machine, others)
        .map(it -> it.withHandlers(handlers))
        .filter(it -> !isForProcessor || honoursPriorities(it, List.of(), List.of()));
  }

  /** Reports a priority that has a handler to hold off, here or among other objects' symbols. */
  boolean honoursPriorities(UserCode code, Collection<String> others, Collection<String> vectors) {
    var clash = code.priorityClash(others, vectors);
    clash.ifPresent(it -> findings.addAll(refusal(it).findings()));
    return clash.isEmpty();
  }

  /** The same for a link of objects alone, as a {@link Refusal}. */
  public static void requirePriorities(Assembly link) {
    if (Priorities.clash(link.symbols().stream().map(Symbol::name).toList()).orElse(null)
        instanceof Priorities.Clash clash) {
      throw refusal(clash);
    }
  }

  private static Refusal refusal(Priorities.Clash clash) {
    return Modula2Code.UNSUPPORTED.refusal(
        "the priority of module `%s` would not hold off the interrupt handler `%s`"
            .formatted(clash.module(), clash.handler()),
        "remove the priority, and mask interrupts in C or assembly where the module needs that");
  }

  /** Symbols may stay undefined, for other sources to supply. */
  Optional<Program> part(List<Path> sources, boolean isObject) {
    return compile(sources, OutsideSymbols.NONE).flatMap(it -> it.part(isObject));
  }

  public Optional<String> text(List<Path> sources, boolean optimize) {
    return part(sources, false)
        .map(program -> Printer.print(optimize ? Optimizer.optimize(program) : program));
  }

  /** Only reports what is wrong with the sources. */
  public void check(List<Path> sources) {
    var _ = compile(sources, OutsideSymbols.NONE);
  }

  /** A program that can be run. */
  public Optional<Program> whole(List<Path> sources) {
    return compile(sources, OutsideSymbols.NONE).flatMap(it -> whole(it, sources));
  }

  static Optional<Program> whole(UserCode code, List<Path> sources) {
    Optional<Program> program = code.whole();
    if (program.isPresent() && !program.get().hasMain()) {
      throw nothingToRun(sources);
    }
    return program;
  }

  static RuntimeException nothingToRun(List<Path> files) {
    boolean hasC = !files.stream().allMatch(it -> LinkDriver.isIl(it) || Modula2.accepts(it));
    return Modula2Code.BAD_PROGRAM.refusal(
        files.getFirst() + " has nothing to run",
        hasC
            ? "define `main`, or make an object with -c"
            : "name a program MODULE, or IL that exports $main");
  }
}
