package dev.opwright.backend;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Tail;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.CodeWriter;
import dev.opwright.backend.emit.DataWords;
import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.emit.Symbols;
import dev.opwright.backend.lower.FunctionLowering;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.machine.CodeGenerator;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.LongJumps;
import dev.opwright.backend.platform.BarePlatform;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Alias;
import dev.opwright.il.Binary;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.IlCode;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.link.Constructors;
import dev.opwright.il.opt.CallGraph;
import dev.opwright.isa.Processor;
import dev.opwright.runtime.HelperRoutines;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One program on its way to an object. Only what the start-up code can reach is compiled. */
final class Compilation implements ProgramContext {
  private static final String ENTRY = "_start";

  /** The function that fills a data memory that the image does not. */
  private static final String FILL = RUNTIME + "fill_data";

  private final Selector selector;
  private final Target target;
  private final Platform platform;
  private final HelperRoutines runtime;
  private final CodeGenerator generator;
  private final Map<String, Optional<Definition>> definitions = new HashMap<>();
  private final Set<String> stopping = new HashSet<>(List.of(Primitive.EXIT.symbol()));
  private final Set<String> reached =
      new HashSet<>(List.of(ENTRY, FILL, DataWriter.ZEROED, DataWriter.END));
  private final Deque<String> pending = new ArrayDeque<>();

  /** By section; the usual one is first, and has no name. */
  private final Map<List<String>, List<Line>> lines =
      new LinkedHashMap<>(Map.of(List.of(), new ArrayList<>()));

  private final StackGuard guard;
  private final Program program;
  private final List<Data> data = new ArrayList<>();
  private final List<String> exported;
  private final long codeLimit;
  private final long dataLimit;
  private final boolean debug;
  private long stackBytes;

  /** Takes functions in SSA form. */
  Compilation(
      Program source,
      Selector selector,
      Platform platform,
      HelperRoutines runtime,
      boolean checks,
      boolean debug) {
    this.debug = debug;
    this.selector = selector;
    this.target = selector.target();
    this.platform = platform;
    this.runtime = runtime;
    this.dataLimit = platform.limit();
    this.codeLimit = platform.codeLimit();
    this.generator =
        new CodeGenerator(
            selector, codeLimit - 1, Math.min(dataLimit << target.cellShift(), 1L << 30));
    // A name of the program's must not be taken for one of the compiler's.
    UnaryOperator<String> apart =
        name ->
            name.startsWith(".L")
                    || name.startsWith(RUNTIME)
                    || name.equals(ENTRY)
                    || name.isEmpty()
                ? "program." + name
                : name;
    program = source.with(source.definitions().stream().map(it -> it.rename(apart)).toList());
    program.definitions().forEach(it -> definitions.put(it.name(), Optional.of(it)));
    exported =
        program.definitions().stream()
            .filter(it -> it.linkage().exported() || it.linkage().common())
            .map(Definition::name)
            .toList();
    guard =
        new StackGuard(
            program,
            checks && program.hasMain() ? platform.stackTop() : OptionalLong.empty(),
            target.abi());
    // Callees first, since a function that reports an error often stops through another.
    CallGraph.calleesFirst(program).stream()
        .filter(this::stops)
        .forEach(function -> stopping.add(function.name()));
  }

  private boolean stops(Function function) {
    return function.blocks().stream()
        .filter(block -> block.jump() instanceof Jump.Return)
        .allMatch(
            block ->
                block.body().stream()
                    .anyMatch(
                        it ->
                            it instanceof Instruction.Call call
                                && call.callee() instanceof Value.Global callee
                                && neverReturns(callee.name())));
  }

  /** Without a {@code main}, it is a library: all that is exported, and no start-up code. */
  ObjectFile compile(Processor processor, ObjectBuilder out) {
    boolean starts = program.hasMain();
    boolean isLinked = out.sections().regions().isFloating();
    if (starts) {
      add(FunctionLowering.entry(ENTRY, platform.stackTop(), selector, this), Linkage.LOCAL);
    }
    if (!starts || isLinked) {
      exported.forEach(this::reach);
    }
    program.definitions().stream()
        .filter(it -> !it.linkage().section().isEmpty())
        // Its main calls its constructors, so other start-up code must not find them.
        .filter(it -> !(isLinked && starts && Constructors.lists(it)))
        .forEach(it -> reach(it.name()));
    compilePending();
    if (platform.dataStart().isPresent()) {
      requireFillable(starts);
      add(FunctionLowering.lower(filling(), selector, this), Linkage.LOCAL);
      compilePending();
    }
    Map<String, Long> floors = guard.floors(ENTRY);
    stackBytes = floors.getOrDefault(StackGuard.FLOOR, 0L);
    if (dataCells() > dataLimit) {
      requireRoom(lines.values().stream().flatMap(List::stream).mapToLong(Line::cells).sum());
    }
    var symbols = new Symbols(target, out);
    var text = new DataWriter(target, this, out, symbols);
    var code =
        new CodeWriter(processor, new LongJumps(generator, selector, codeLimit - 1), out, symbols);
    (starts && !isLinked ? List.of(ENTRY) : exported).forEach(symbols::export);
    if (starts && isLinked) {
      symbols.offer(ENTRY);
    }
    if (isLinked && reached.contains(DataWriter.HEAP)) {
      // Two objects that each take the free memory for a heap must not be linked.
      symbols.export(DataWriter.HEAP);
    }
    lines.forEach(
        (section, own) -> {
          text.enter(
              section.isEmpty() ? List.of(".text") : section, "ax", starts && section.isEmpty());
          if (!section.isEmpty()) {
            text.align(target.codeAlignment());
          } else if (platform instanceof BarePlatform
              && platform.origin() != 0
              && (starts || !isLinked)) {
            out.move(
                DataWriter.NOWHERE,
                Tail.Move.Kind.START,
                new Expression.Literal(platform.origin()));
          }
          code.write(own);
        });
    if (platform.dataStart().isEmpty()) {
      text.writeContents(data, !starts || isLinked);
    } else if (isLinked) {
      text.reserve(data, starts ? platform.dataStart() : OptionalLong.empty());
    } else {
      text.writeAddresses(data, platform.dataStart().getAsLong());
    }
    floors.keySet().retainAll(reached);
    if (!floors.isEmpty()) {
      boolean othersFollow =
          isLinked
              || platform.dataStart().isEmpty()
                  && program.definitions().stream()
                      .anyMatch(it -> !it.linkage().section().isEmpty());
      text.writeHeap(floors, othersFollow);
    }
    if (debug) {
      code.describe();
    }
    return out.build();
  }

  /** Data that lies apart from the code has its addresses and its contents from the compiler. */
  private void requireFillable(boolean starts) {
    for (Data each : data) {
      if (!each.linkage().section().isEmpty() && !Constructors.lists(each)
          || !starts && !each.isZeros()) {
        throw new Refusal(
            Diagnostic.ofBuild(
                IlCode.BAD_SECTION,
                "`$%s` %s, as data lies apart from the code here"
                    .formatted(
                        each.name(),
                        starts
                            ? "cannot have a section"
                            : "needs a program with `$main` to fill it")));
      }
    }
  }

  private void compilePending() {
    while (pending.poll() instanceof String name) {
      switch (definitionOf(name)) {
        case Function function ->
            add(FunctionLowering.lower(function, selector, this), function.linkage());
        case Data found -> {
          data.add(found);
          found.forEachReference(this::reach);
        }
        case Alias _, InlineAssembly _ -> throw new Selector.NoWay("`" + name + "`");
        case null -> {} // Another source is to define it.
      }
    }
  }

  private void add(WordFunction function, Linkage linkage) {
    CodeGenerator.Generated generated = generator.generate(function);
    List<Line> own = lines.computeIfAbsent(linkage.section(), _ -> new ArrayList<>());
    own.addAll(generated.lines());
    if (debug) {
      own.add(new Line.End(function.name()));
    }
    guard.compiled(function.name(), generated.stackBytes(), function.symbols());
    function.symbols().forEach(this::reach);
  }

  private void reach(String name) {
    if (reached.add(name)) {
      pending.add(name);
    }
  }

  private @Nullable Definition definitionOf(String name) {
    return definitions
        .computeIfAbsent(name, _ -> Optional.ofNullable(isLayout(name) ? null : runtime.find(name)))
        .orElse(null);
  }

  /** Whether a symbol marks a place in memory, and so has no definition to look for. */
  private static boolean isLayout(String name) {
    return List.of(DataWriter.ZEROED, DataWriter.END, DataWriter.HEAP).contains(name)
        || name.startsWith(StackGuard.FLOOR);
  }

  private Function filling() {
    Type pointer = Type.pointer(target.bits());
    var out = new FunctionBuilder(FILL, Linkage.LOCAL, null, target.bits());
    for (Data each : data) {
      DataWords.of(each, target)
          .forEach(
              (offset, word) -> {
                Value value =
                    word instanceof Data.Address(_, String symbol, long more)
                        ? out.binary(Binary.ADD, pointer, Value.global(symbol), Value.of(more))
                        : Value.of(((Data.Constant) word).bits());
                Value place =
                    out.binary(Binary.ADD, pointer, Value.global(each.name()), Value.of(offset));
                out.store(Scalar.integer(target.abi().bytes()), value, place);
              });
    }
    return out.build();
  }

  /** Refuses a program that does not fit with so much code. */
  void requireRoom(long codeCells) {
    long dataCells = dataCells();
    long codeEnd = platform.origin() + codeCells;
    if (codeEnd > codeLimit
        || (platform.dataStart().isEmpty()
                    ? codeEnd
                    : platform.dataStart().getAsLong() >> target.cellShift())
                + dataCells
            > dataLimit) {
      String unit = target.cellShift() == 0 ? "bytes" : "words";
      throw BackendCode.NO_ROOM.refusal(
          "the program has %s %s of code and %s of data, which do not fit below %#x"
              .formatted(codeCells, unit, dataCells, codeEnd > codeLimit ? codeLimit : dataLimit),
          "floating point and run-time checks take much room; --no-checks leaves the checks"
              + " out");
    }
  }

  private long dataCells() {
    return (DataWriter.size(data, target.abi().bytes()) + stackBytes) >> target.cellShift();
  }

  private Symbol codeSymbol(String name) {
    return Symbol.of(name, Bits.length(codeLimit - 1));
  }

  @Override
  public Symbol symbol(String name) {
    boolean isCode = name.equals(FILL) || definitionOf(name) instanceof Function;
    return isCode
        ? codeSymbol(name)
        : Symbol.of(name, Bits.length(dataLimit - 1)).up(target.cellShift());
  }

  @Override
  public @Nullable StackCheck stackCheck(String function) {
    return guard.checkOf(function);
  }

  @Override
  public boolean wantsLines() {
    return debug;
  }

  @Override
  public boolean neverReturns(String name) {
    return stopping.contains(name);
  }

  @Override
  public @Nullable Intrinsic intrinsic(String name) {
    return name.startsWith(RUNTIME) ? platform.intrinsic(name) : null;
  }
}
