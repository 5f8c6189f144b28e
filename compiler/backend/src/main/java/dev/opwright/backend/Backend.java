package dev.opwright.backend;

import dev.opwright.assembler.decide.Decide;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkOptions;
import dev.opwright.assembler.elf.ObjectWriter;
import dev.opwright.assembler.emit.Emit;
import dev.opwright.assembler.emit.SourcePrinter;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Rules;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.Displacements;
import dev.opwright.backend.lower.JumpTables;
import dev.opwright.backend.lower.LateSteps;
import dev.opwright.backend.lower.SignatureNarrowing;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.backend.platform.CpmPlatform;
import dev.opwright.backend.platform.LinuxPlatform;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.platform.VectorTable;
import dev.opwright.backend.select.Selector;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Program;
import dev.opwright.il.SourceLines;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.runtime.HelperRoutines;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The compiler of one processor, derived from its description. It takes linked IL to one of the
 * assembler's objects. One thread may use it at a time.
 */
public final class Backend {
  /** As in the GNU dialect, so that printed code means the same. */
  private static final Arithmetic NUMBERS =
      new Arithmetic(64, true, -1, 1, Arithmetic.Overflow.ERROR_BEYOND_WORD);

  private final Processor processor;
  private final Rules rules;
  private final Function<Selector, Platform> host;
  private Selector selector;
  private Platform platform;
  private final Intrinsics intrinsics;
  private boolean debug;
  private Predicate<String> isFunction = _ -> false;
  private boolean separatesSections;

  private Backend(Derivation derivation, Function<Selector, Platform> host) {
    this.processor = derivation.processor();
    this.host = host;
    this.rules = derivation.rules();
    this.selector = new Selector(new Target(processor, rules, false));
    this.platform = host.apply(selector);
    this.intrinsics = new Intrinsics(processor, selector.target());
  }

  /** For the description's own host, whatever it lacks. */
  static Backend unchecked(Derivation derivation) {
    return new Backend(derivation, it -> Platform.of(it, null));
  }

  Target target() {
    return selector.target();
  }

  /** The code of a whole program's functions, among them some that only others would call. */
  Map<String, List<Line>> lines(Program program, Set<String> kept) {
    return compilation(program, new Role("main", _ -> true, kept, null), true, false).lines();
  }

  List<String> lacks() {
    return Requirements.of(selector, platform);
  }

  /**
   * @param board the bare board that programs are for; with null, Linux if the description knows it
   * @throws Refusal with all that the description lacks
   */
  public static Backend of(Derivation derivation, @Nullable BoardMap board) {
    return ready(new Backend(derivation, it -> Platform.of(it, board)));
  }

  /** The same, with no word of progress. */
  public static Backend of(Processor processor, @Nullable BoardMap board) {
    return of(Derivation.of(processor, _ -> {}), board);
  }

  /** The same for CP/M's command files. */
  public static Backend forCpm(Derivation derivation) {
    return ready(new Backend(derivation, CpmPlatform::new));
  }

  private static Backend ready(Backend backend) {
    List<String> lacks = backend.lacks();
    if (!lacks.isEmpty()) {
      throw Requirements.refusal(backend.processor, lacks);
    }
    return backend;
  }

  /** Gives images and objects symbols for functions, and DWARF for the IL's source lines. */
  public Backend debugInformation(boolean on) {
    debug = on;
    return this;
  }

  /**
   * Says which undefined symbols are code, whose addresses may count in other units than data's.
   */
  public Backend knownFunctions(Predicate<String> names) {
    isFunction = names;
    return this;
  }

  /** Prefers short code to fast code. */
  public Backend optimizeForSize(boolean on) {
    if (on != optimizesForSize()) {
      selector = new Selector(new Target(processor, rules, on));
      platform = host.apply(selector);
    }
    return this;
  }

  public boolean optimizesForSize() {
    return selector.target().isForSize();
  }

  /** Gives each function and variable of an object its own section, which a link can leave out. */
  public Backend sectionPerDefinition(boolean on) {
    separatesSections = on;
    return this;
  }

  /** From {@code start} up to, and without, {@code end}, in cells. */
  public record Span(long start, long end) {}

  /** Where a board's map has the code. */
  public Span codeMemory() {
    return new Span(platform.origin(), platform.codeLimit());
  }

  /** Where its variables, heap and stack end, in cells. */
  public long dataLimit() {
    return platform.limit();
  }

  /** Where it has the variables, if they do not simply follow the code. */
  public Optional<Span> separateRam() {
    int shift = selector.target().cellShift();
    return platform.dataStart().stream()
        .mapToObj(it -> new Span(it >> shift, platform.limit()))
        .findFirst();
  }

  /** The memory of the variables, if it is not that of the code. */
  public Optional<String> dataMemory() {
    Target target = selector.target();
    return target.sharesMemory() ? Optional.empty() : Optional.of(target.data().name());
  }

  /**
   * An object for a link, whose start-up code calls it to give {@link #dataMemory} some contents.
   */
  public byte[] filling(@Nullable Image contents) {
    List<Definition> code = new DataFilling(selector, List.of()).of(contents);
    return object(new Program(pointerBits(), byteOrder(), code), Role.PLAIN, false, false);
  }

  public int pointerBits() {
    return selector.target().pointerBits();
  }

  public ByteOrder byteOrder() {
    return selector.target().data().order();
  }

  /** The width of C's {@code int} and of Modula-2's {@code INTEGER}. */
  public int intBits() {
    return selector.target().abi().intBits();
  }

  /** The sizes of C's types, and the processor's macros. */
  public DataModel dataModel() {
    return DataModels.of(
        processor.description(), intBits(), pointerBits(), byteOrder(), !isForLinux());
  }

  /** What gives the preprocessor its macros. Without an {@code abi}, sizes follow the addresses. */
  public static DataModel modelForAssembly(Processor processor) {
    var description = processor.description();
    if (description.sections().containsKey("abi")) {
      return of(processor, null).dataModel();
    }
    int addressBits = description.code().addressBits();
    int bits = addressBits <= 16 ? 16 : addressBits <= 32 ? 32 : 64;
    ByteOrder order =
        description.code().bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return DataModels.of(description, Math.min(bits, 32), bits, order, false);
  }

  /** The processor's instructions, as functions. */
  public Intrinsic.Table intrinsics() {
    return intrinsics;
  }

  /** Whether programs are Linux executables, rather than images for a bare board. */
  public boolean isForLinux() {
    return platform instanceof LinuxPlatform;
  }

  public boolean isForCpm() {
    return platform instanceof CpmPlatform;
  }

  /** The names that the vector table has for handlers of interrupts. */
  public Set<String> handlerNames() {
    return platform.vectors() instanceof VectorTable table
        ? table.names().values().stream()
            .filter(it -> !it.equals("_start") && !it.equals(VectorTable.STACK))
            .collect(Collectors.toSet())
        : Set.of();
  }

  /** The same, if any function can handle an interrupt as it is. */
  public Set<String> plainHandlers() {
    return processor.description().section("abi").number("plain_handlers").orElse(0) != 0
        ? handlerNames()
        : Set.of();
  }

  /**
   * A program in the GNU dialect, with the runtime routines that it uses, and with start-up code if
   * it has a {@code main}. What is undefined is left to a linker.
   *
   * @param checks whether a stack overflow on a bare board is a run-time error
   * @throws Refusal if it does not suit the processor, or does not fit
   */
  public String assembly(Program program, boolean optimize, boolean checks) {
    return assembly(program, Role.selfContained(program), optimize, checks);
  }

  public String assembly(Program program, Role role, boolean optimize, boolean checks) {
    return SourcePrinter.print(layOut(compilation(program, role, optimize, checks), null));
  }

  /** The same as an image, laid out for a format. */
  public Image image(Program program, boolean optimize, boolean checks, ImageFormat format) {
    Layout layout =
        layOut(
            compilation(program, Role.selfContained(program), optimize, checks),
            isForLinux() || format != ImageFormat.ELF ? format : ImageFormat.BIN);
    var outputs = Emit.run(layout);
    if (layout.findings.hasErrors()) {
      throw new Refusal(layout.findings.sorted());
    }
    return withVectors(outputs.image(), outputs::symbols, format);
  }

  /** A linked program with the board's vector table, if that lies apart from the code. */
  public Image withVectors(Image image, Supplier<List<Symbol>> symbols, ImageFormat format) {
    return platform.vectors() instanceof VectorTable table && table.address().isPresent()
        ? table.addedTo(image, symbols.get(), pointerBits(), format == ImageFormat.BIN)
        : image;
  }

  /** The same as a relocatable object. */
  public byte[] object(Program program, Role role, boolean optimize, boolean checks) {
    var findings = new Diagnostics();
    var regions = new Regions(processor.description(), OptionalLong.empty(), false);
    regions.letFloat();
    var out = new ObjectBuilder(processor, NUMBERS, regions, findings);
    if (ObjectWriter.write(
            compile(compilation(program, role, optimize, checks), out), processor, findings)
        instanceof byte[] bytes) {
      return bytes;
    }
    throw new Refusal(findings.sorted());
  }

  public Processor processor() {
    return processor;
  }

  /** With no format, the object is to be printed. */
  private Layout layOut(Compilation compilation, @Nullable ImageFormat format) {
    var findings = new Diagnostics();
    var regions =
        new Regions(
            processor.description(),
            OptionalLong.empty(),
            format == ImageFormat.ELF || format == null && isForLinux());
    var out = new ObjectBuilder(processor, NUMBERS, regions, findings);
    if (format == null) {
      out.keepStatements();
    }
    Layout layout =
        Decide.run(
            processor,
            List.of(compile(compilation, out)),
            regions,
            // Only with no format or with ELF does an image keep its symbols and notes.
            LinkOptions.of(debug && format != ImageFormat.ELF ? null : format),
            findings);
    if (layout == null) {
      throw new Refusal(findings.sorted());
    }
    compilation.requireRoom(
        layout.sections.stream()
            .filter(it -> it.section.kind() == Section.Kind.CODE)
            .mapToLong(it -> it.end - it.start)
            .sum());
    return layout;
  }

  private ObjectFile compile(Compilation compilation, ObjectBuilder out) {
    try {
      return compilation.compile(processor, out);
    } catch (NoWay e) {
      throw Requirements.refusal(processor, List.of("no instructions for " + e.getMessage()));
    }
  }

  private Compilation compilation(Program program, Role role, boolean optimize, boolean checks) {
    if (program.pointerBits() != pointerBits()) {
      throw BackendCode.POINTER_WIDTH.refusal(
          "the program has %s-bit pointers, and %s has %s-bit ones"
              .formatted(program.pointerBits(), processor.description().name(), pointerBits()),
          "generate the IL for pointers of that width, and start it with `# pointer-bits: "
              + pointerBits()
              + "`");
    }
    if (program.order() != byteOrder()) {
      String order = byteOrder() == ByteOrder.BIG_ENDIAN ? "big" : "little";
      throw BackendCode.POINTER_WIDTH.refusal(
          processor.description().name() + " is " + order + "-endian, and the program is not",
          "IL that suits it starts with `# byte-order: " + order + "`");
    }
    var runtime =
        new HelperRoutines(
            dataModel(),
            platform.library(),
            StartUp.facts(program, role, platform, selector.target()));
    Program ready = Prototypes.apply(program, runtime.primitives());
    ready = debug ? ready.mapFunctions(SourceLines::spread) : ready;
    ready =
        optimize
            ? SignatureNarrowing.narrow(Optimizer.optimize(ready, goals()))
            : ready.mapFunctions(it -> Optimizer.normalize(it, program.pointerType()));
    boolean keepsTables = JumpTables.areAvailable(selector);
    ready = ready.mapFunctions(it -> JumpTables.expand(it, keepsTables));
    ready =
        optimize && rules.abi().reloads()
            ? ready.mapFunctions(it -> LateSteps.apply(Displacements.apply(it)))
            : ready;
    ready =
        selector.callsThroughRegister()
                || selector.jumpsThroughRegister() && rules.control().calls().isEmpty()
            ? ready
            : IndirectCalls.callDirectly(ready);
    return new Compilation(
        ready,
        selector,
        platform,
        new Routines(selector, platform, runtime),
        intrinsics,
        new Compilation.Options(role, optimize, checks, debug, separatesSections, isFunction));
  }

  private Optimizer.Goals goals() {
    Target target = selector.target();
    return new Optimizer.Goals(target.isForSize(), Long.bitCount(target.allocatable()));
  }

  /** ELF for Linux, and raw bytes for a bare board. */
  public ImageFormat usualFormat() {
    return isForLinux() ? ImageFormat.ELF : ImageFormat.BIN;
  }
}
