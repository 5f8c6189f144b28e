package dev.opwright.backend;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.dialects.gnu.InlineSource;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Tail;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.CodeWriter;
import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.emit.InlineText;
import dev.opwright.backend.emit.Symbols;
import dev.opwright.backend.lower.FunctionLowering;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.machine.CalleeClobbers;
import dev.opwright.backend.machine.CodeGenerator;
import dev.opwright.backend.machine.Interrupts;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.LongJumps;
import dev.opwright.backend.plan.Calls;
import dev.opwright.backend.plan.DataGroups;
import dev.opwright.backend.plan.SoftCalls;
import dev.opwright.backend.plan.StaticFrames;
import dev.opwright.backend.platform.LinuxPlatform;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.platform.VectorTable;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.Alias;
import dev.opwright.il.Builtin;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.il.opt.CallGraph;
import dev.opwright.isa.Processor;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One program on its way to an object. Only what the start-up code can reach is compiled. */
final class Compilation implements ProgramContext {
  record Options(
      Role role,
      boolean optimizes,
      boolean checks,
      boolean debug,
      boolean separatesSections,
      Predicate<String> isFunction) {}

  /** Code that starts at a multiple of so many bytes. */
  private record Stretch(int alignment, List<Line> lines) {}

  private static final String ENTRY = "_start";

  /** Where it goes on, past memory that has another use. */
  private static final String BODY = ".Lstart";

  static final String FILL = DataFilling.NAME;

  private final Selector selector;
  private final Target target;
  private final Platform platform;
  private final Routines runtime;
  private final Intrinsics intrinsics;
  private final CalleeClobbers clobbers;
  private final SoftCalls softCalls;
  private final StaticFrames frames;
  private final DataGroups groups;
  private final Map<String, WordFunction> lowered = new LinkedHashMap<>();
  private final List<InlineAssembly> texts = new ArrayList<>();
  private final CodeGenerator generator;
  private final Map<String, Optional<Definition>> definitions = new HashMap<>();
  private final Set<String> stopping = new HashSet<>(List.of(Primitive.EXIT.symbol()));
  private final Set<String> reached = new HashSet<>(List.of(DataWriter.ZEROED, DataWriter.END));
  private final Deque<String> pending = new ArrayDeque<>();

  /** By section; the usual one is first, and has no name. */
  private final Map<List<String>, List<Stretch>> code =
      new LinkedHashMap<>(Map.of(List.of(), new ArrayList<>()));

  private final StackGuard guard;
  private final Program program;
  private final List<Data> data = new ArrayList<>();
  private final List<String> exported;
  private final long codeLimit;
  private final long dataLimit;
  private final boolean debug;
  private final Role role;
  private final Predicate<String> isFunction;
  private final boolean separatesSections;
  private final boolean fillsByStores;
  private final List<Alias> aliases = new ArrayList<>();

  /** The names that some function calls, which are code even if another object defines them. */
  private final Set<String> called = new HashSet<>();

  private long stackBytes;

  /** Takes functions in SSA form. */
  Compilation(
      Program source,
      Selector selector,
      Platform platform,
      Routines runtime,
      Intrinsics intrinsics,
      Options options) {
    this.intrinsics = intrinsics;
    this.debug = options.debug;
    this.role = options.role;
    this.isFunction = options.isFunction;
    this.fillsByStores = StartUp.fillsByStores(role, platform);
    this.separatesSections = options.separatesSections && !fillsByStores;
    this.selector = selector;
    this.target = selector.target();
    this.platform = platform;
    this.runtime = runtime;
    this.dataLimit = platform.limit();
    this.codeLimit = platform.codeLimit();

    boolean hasOwnEntry = source.definitions().stream().anyMatch(it -> it.name().equals(ENTRY));
    // A name of the program's must not be taken for one of the compiler's.
    UnaryOperator<String> apart =
        name ->
            name.startsWith(".L")
                    || name.equals(ENTRY) && role.starts() && hasOwnEntry
                    || name.startsWith(RUNTIME)
                        && !(role.isPlain()
                            && List.of(FILL, DataFilling.IMAGE, DataFilling.LOAD).contains(name))
                    || name.isEmpty()
                ? "program." + name
                : name;
    Program renamed =
        source.with(source.definitions().stream().map(it -> it.rename(apart)).toList());
    Predicate<String> isOwn =
        name ->
            isHelper(name)
                || Builtin.named(name) != null
                || name.startsWith(dev.opwright.il.Intrinsic.PREFIX);
    var calls = new Calls(renamed, role.main(), isOwn);
    softCalls = new SoftCalls(renamed, calls, selector, platform::callsHeldBy, options.checks);
    program =
        role.isPlain() && softCalls.countsEntries()
            ? StackGuard.withWeakReport(softCalls.program())
            : softCalls.program();
    groups =
        separatesSections || fillsByStores ? DataGroups.NONE : DataGroups.of(program, selector);
    frames = new StaticFrames(program, calls, target.abi());
    clobbers =
        new CalleeClobbers(
            target,
            calls.isClosed() ? calls.taken() : null,
            name ->
                definitionOf(name) instanceof Definition it
                    && it.linkage().is(Linkage.Attribute.WEAK)
                    && it.linkage().exported());
    generator =
        new CodeGenerator(
            selector,
            clobbers,
            codeLimit - 1,
            Math.min(dataLimit << target.cellShift(), 1L << 30),
            options.optimizes);
    program.definitions().forEach(it -> definitions.put(it.name(), Optional.of(it)));
    program.functions().stream()
        .flatMap(Function::calls)
        .forEach(
            call -> {
              if (call.callee() instanceof Value.Global callee) {
                called.add(callee.name());
              }
            });
    exported =
        program.definitions().stream()
            .filter(it -> it.linkage().exported() || it.linkage().common())
            .map(Definition::name)
            .toList();
    guard =
        new StackGuard(
            program,
            options.checks && role.starts() ? platform.stackTop() : OptionalLong.empty(),
            target.abi(),
            frames);
    // Callees first, since a function that reports an error often stops through another.
    CallGraph.calleesFirst(program).stream()
        .filter(
            it ->
                stops(it)
                    && !it.linkage().is(Linkage.Attribute.WEAK)
                    && !it.linkage().is(Linkage.Attribute.NAKED))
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

  /** Without start-up code, it has all that the program exports. */
  ObjectFile compile(Processor processor, ObjectBuilder out) {
    boolean isLinked = out.sections().regions().isFloating();
    lowerAll(isLinked);
    generateAll();
    Map<String, Long> floors = guard.floors(ENTRY);
    stackBytes = floors.getOrDefault(StackGuard.FLOOR, 0L);
    floors.keySet().retainAll(reached);
    var offsets = new TreeMap<String, Long>();
    Data area = frames.lay(offsets);
    offsets.keySet().retainAll(reached);
    data.addAll(offsets.isEmpty() ? List.of() : List.of(area));
    if (dataCells() > dataLimit || role.link() != null && platform.dataStart().isPresent()) {
      requireRoom(
          code.values().stream()
              .flatMap(List::stream)
              .flatMap(it -> it.lines.stream())
              .mapToLong(Line::cells)
              .sum());
    }
    boolean hasText =
        !texts.isEmpty()
            || role.starts() && platform.vectors() != null
            || code.values().stream()
                .flatMap(List::stream)
                .flatMap(it -> it.lines.stream())
                .anyMatch(
                    it ->
                        it instanceof Line.Plain(Code.Apply own)
                            && own.pattern().steps().stream()
                                .anyMatch(step -> step.instruction() == Step.TEXT));
    InlineSource source =
        hasText ? new InlineSource(processor, out, Dialect.GNU.optionsOff(processor)) : null;
    var symbols = new Symbols(target, out, source);
    write(processor, out, symbols, floors);
    offsets.forEach(
        (name, bytes) -> symbols.above(name, StaticFrames.AREA, bytes >> target.cellShift()));
    Optional.ofNullable(source).ifPresent(InlineSource::finish);
    return out.build();
  }

  /** By function, the code that {@link #compile} would write. */
  Map<String, List<Line>> lines() {
    lowerAll(false);
    var lines = new HashMap<String, List<Line>>();
    generateAll().forEach((name, generated) -> lines.put(name, generated.lines()));
    return lines;
  }

  private void lowerAll(boolean isLinked) {
    if (role.starts()) {
      reached.add(ENTRY);
      add(
          FunctionLowering.entry(
              ENTRY,
              platform.setsStack() ? platform.stackTop() : OptionalLong.empty(),
              selector,
              this));
    }
    if (!role.starts() || isLinked) {
      exported.forEach(this::reach);
    }
    offered().forEach(this::reach);
    program.definitions().stream()
        .filter(it -> isKept(it.linkage()))
        .forEach(it -> reach(it.name()));
    lowerPending();
    if (fillsByStores) {
      requireFillable(role.starts());
      List<Data> ordered = DataFilling.ordered(data);
      data.clear();
      data.addAll(ordered);
      add(FunctionLowering.lower(new DataFilling(selector, ordered).function(), selector, this));
      lowerPending();
    }
  }

  /** Callees come first, so that their callers know what they change. */
  private Map<String, CodeGenerator.Generated> generateAll() {
    var generated = new HashMap<String, CodeGenerator.Generated>();
    Set<String> pointed = CallGraph.addressTaken(program);
    List<String> roots = Stream.concat(pointed.stream(), lowered.keySet().stream()).toList();
    for (String name :
        Graph.<String>postorder(
            roots, it -> lowered.get(it) instanceof WordFunction own ? own.symbols() : Set.of())) {
      if (lowered.get(name) instanceof WordFunction function) {
        generated.put(name, generator.generate(function, stackCheck(name) == null));
      }
    }
    lowered.forEach(
        (name, function) -> place(function, Objects.requireNonNull(generated.get(name))));
    long far =
        target.abi().cells() instanceof Abi.Cells cells
            ? Math.max(
                clobbers.cells() - cells.near(), role.starts() ? StartUp.busyCells(target) : 0)
            : 0;
    if (far > 0) {
      data.add(zeros(Routes.CELLS, far * target.abi().bytes()));
    }
    return generated;
  }

  private Data zeros(String name, long bytes) {
    return new Data(
        name, Linkage.LOCAL, Math.max(2, target.abi().bytes()), List.of(new Data.Zeros(bytes)));
  }

  private void write(
      Processor processor, ObjectBuilder out, Symbols symbols, Map<String, Long> floors) {
    boolean starts = role.starts();
    boolean isLinked = out.sections().regions().isFloating();
    var text = new DataWriter(target, this, out, symbols, role.link() != null, starts);
    var writer =
        new CodeWriter(processor, new LongJumps(generator, selector, codeLimit - 1), out, symbols);
    declare(symbols, isLinked);
    VectorTable vectors = starts ? platform.vectors() : null;
    code.forEach(
        (section, stretches) -> {
          enter(section, isLinked, text, out);
          if (section.isEmpty() && vectors != null && vectors.address().isEmpty()) {
            writeVectors(vectors, symbols, writer);
          }
          if (section.isEmpty() && starts && platform.codeStart() > platform.origin()) {
            writer.write(
                List.of(new Line.Label(ENTRY), generator.transfer(Line.Kind.JUMP, BODY, Abi.NONE)));
            out.move(
                DataWriter.NOWHERE,
                Tail.Move.Kind.ORIGIN,
                new Expression.Literal(platform.codeStart()));
            stretches.getFirst().lines.set(0, new Line.Label(BODY));
          }
          for (Stretch stretch : stretches) {
            if (stretch.alignment > 1) {
              text.align(
                  Math.ceilDiv(stretch.alignment * 8, processor.description().code().cellBits()));
            }
            writer.write(stretch.lines);
          }
        });
    if (!platform.mark().isEmpty()
        && Stream.of("write", "read", Primitive.EXIT.symbol())
            .anyMatch(it -> reached.contains(it) && isHelper(it))) {
      text.enter(List.of(".text"), "ax", false);
      out.bytes(DataWriter.NOWHERE, Source.bytes(platform.mark()));
      text.align(target.codeAlignment());
    }
    if (vectors != null && vectors.address().isPresent()) {
      writeVectors(vectors, symbols, writer);
    }
    for (InlineAssembly piece : texts) {
      text.enter(List.of(".text"), "ax", false);
      symbols.assemble(piece.template(), piece.place());
    }
    if (fillsByStores && reached.contains(DataFilling.IMAGE)) {
      text.enter(List.of(".text"), "ax", false);
      text.write(
          new Data(DataFilling.IMAGE, Linkage.LOCAL, 1, new DataFilling(selector, data).image()));
      text.align(target.codeAlignment());
    }
    if (!fillsByStores) {
      text.writeContents(
          data.stream().map(it -> placed(it, isLinked)).toList(), !starts || isLinked);
    } else if (isLinked) {
      text.reserve(data, starts ? platform.dataStart() : OptionalLong.empty());
    } else {
      text.writeAddresses(data, platform.dataStart().getAsLong());
    }
    aliases.forEach(text::writeAlias);
    if (!floors.isEmpty()) {
      boolean othersFollow =
          isLinked
              || platform.dataStart().isEmpty()
                  && program.definitions().stream()
                      .anyMatch(it -> !it.linkage().section().isEmpty());
      text.writeHeap(floors, othersFollow);
    }
    if (debug) {
      writer.describe();
    }
  }

  /** An entry that the program does not use leads to a jump to itself. */
  private void writeVectors(VectorTable table, Symbols symbols, CodeWriter writer) {
    var used =
        new HashMap<>(
            Map.of(ENTRY, ENTRY, VectorTable.STACK, "" + platform.stackTop().orElseThrow()));
    for (String name : table.names().values()) {
      if (definitionOf(name) instanceof Function it
          && it.linkage().is(Linkage.Attribute.INTERRUPT)
          && reached.contains(name)) {
        symbols.export(name);
        used.put(name, name);
      } else if (role.isElsewhere(name)) {
        used.putIfAbsent(name, name);
      }
    }
    String assembly = table.address().isPresent() ? "" : table.text(used);
    if (!assembly.isEmpty()) {
      symbols.assemble(assembly, table.place());
    }
    String unused = VectorTable.UNUSED;
    if (assembly.contains(unused) || table.address().isPresent()) {
      symbols.offer(unused);
      writer.write(
          List.of(
              new Line.Label(unused),
              generator.transfer(Line.Kind.JUMP, unused, Abi.NONE),
              new Line.End(unused)));
    }
  }

  /** The routines that it defines for the other objects of its link. */
  private Stream<String> offered() {
    return Stream.concat(
        role.exported().stream().sorted(),
        Stream.of(StackGuard.OVERFLOW).filter(it -> role.starts() && role.isElsewhere(it)));
  }

  private static boolean isKept(Linkage linkage) {
    return !linkage.section().isEmpty()
        || linkage.is(Linkage.Attribute.USED)
        || linkage.exported() && linkage.is(Linkage.Attribute.INTERRUPT);
  }

  /** Says which symbols other objects see. */
  private void declare(Symbols symbols, boolean isLinked) {
    for (String name : role.starts() && !isLinked ? List.of(ENTRY) : exported) {
      if (definitionOf(name) instanceof Definition it && it.linkage().is(Linkage.Attribute.WEAK)) {
        symbols.offer(name);
      } else {
        symbols.export(name);
      }
    }
    offered().forEach(symbols::export);
    if (role.starts() && isLinked) {
      symbols.offer(ENTRY);
    }
    // Objects of version 0.1 each take all free memory, and so must clash with a link's heap.
    if (role.link() != null && reached.contains(DataWriter.HEAP)) {
      symbols.export(DataWriter.HEAP);
    }
  }

  private void enter(List<String> section, boolean isLinked, DataWriter text, ObjectBuilder out) {
    text.enter(
        section.isEmpty() ? List.of(".text") : section, "ax", role.starts() && section.isEmpty());
    if (!section.isEmpty()) {
      text.align(target.codeAlignment());
    } else if (!(platform instanceof LinuxPlatform)
        && platform.origin() != 0
        && (role.starts() || !isLinked && !role.isPlain())
        && !(role.link() instanceof Role.Link link && link.isPlaced())) {
      out.move(DataWriter.NOWHERE, Tail.Move.Kind.START, new Expression.Literal(platform.origin()));
    }
  }

  /** The helper routines of all objects share their variables, such as the end of the heap. */
  private Data placed(Data given, boolean isLinked) {
    Data it = given;
    if (!target.sharesMemory() && it.linkage().is(Linkage.Attribute.CONSTANT)) {
      // A pointer reaches only the memory of the variables.
      it = it.withLinkage(it.linkage().without(Linkage.Attribute.CONSTANT));
    }
    if (isLinked && it.name().startsWith(RUNTIME) && it.isZeros()) {
      return it.withLinkage(new Linkage(true, false, true, List.of()));
    }
    return isLinked
            && separatesSections
            && it.linkage().section().isEmpty()
            && !it.linkage().common()
        ? it.withLinkage(
            it.linkage().inSection(List.of(DataWriter.usualSection(it) + "." + it.name())))
        : it;
  }

  /** Data that lies apart from the code has its addresses and its contents from the compiler. */
  private void requireFillable(boolean starts) {
    for (Data each : data) {
      if (!each.linkage().section().isEmpty() || !starts && !each.isZeros()) {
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

  private void lowerPending() {
    while (pending.poll() instanceof String name) {
      switch (definitionOf(name)) {
        case Function function -> add(FunctionLowering.lower(function, selector, this));
        case Data found -> {
          List<Data> group = groups.with(found);
          // A group is written when its first member is reached, and has no references.
          data.addAll(group.getFirst().name().equals(name) ? group : List.of());
          reach(group.getFirst().name());
          found.forEachReference(this::reach);
        }
        case Alias alias -> {
          aliases.add(alias);
          alias.forEachReference(this::reach);
        }
        case InlineAssembly piece -> {
          texts.addAll(piece.linkage().is(Linkage.Attribute.USED) ? List.of(piece) : List.of());
          InlineText.words(piece.template())
              .filter(it -> definitions.getOrDefault(it, Optional.empty()).isPresent())
              .forEach(this::reach);
        }
        case null -> {} // Another source is to define it.
      }
    }
  }

  private void add(WordFunction function) {
    lowered.put(function.name(), function);
    frames.note(function.name(), function.frame());
    function.symbols().forEach(this::reach);
  }

  private void place(WordFunction function, CodeGenerator.Generated generated) {
    Linkage linkage =
        definitionOf(function.name()) instanceof Function own ? own.linkage() : Linkage.LOCAL;
    data.addAll(
        generated.savedBytes() == 0
            ? List.of()
            : List.of(zeros(function.name() + Interrupts.KEPT, generated.savedBytes())));
    List<Stretch> stretches =
        code.computeIfAbsent(
            separatesSections && linkage.section().isEmpty() && !function.name().equals(ENTRY)
                ? List.of(".text." + function.name())
                : linkage.section(),
            _ -> new ArrayList<>());
    // A register that points to a handler often keeps a mode in its lowest bits.
    boolean mayHandle =
        linkage.is(Linkage.Attribute.INTERRUPT) || linkage.is(Linkage.Attribute.NAKED);
    int alignment = Math.max(linkage.alignment(), mayHandle && target.bits() >= 32 ? 4 : 1);
    if (stretches.isEmpty() || alignment > 1) {
      stretches.add(new Stretch(alignment, new ArrayList<>()));
    }
    List<Line> own = stretches.getLast().lines;
    own.addAll(generated.lines());
    if (debug || target.control().tag() != 0) {
      own.add(new Line.End(function.name()));
    }
    guard.compiled(function.name(), generated.stackBytes(), function.symbols());
  }

  private void reach(String name) {
    if (reached.add(name)) {
      pending.add(name);
    }
  }

  private @Nullable Definition definitionOf(String name) {
    return definitions
        .computeIfAbsent(name, _ -> Optional.ofNullable(isHelper(name) ? runtime.find(name) : null))
        .orElse(null);
  }

  private boolean isHelper(String name) {
    return name.startsWith(RUNTIME)
        ? !isLayout(name)
        : Primitive.named(name) != null && role.hasPrimitive().test(name);
  }

  /** Whether a symbol marks a place in memory, and so has no definition to look for. */
  private static boolean isLayout(String name) {
    return List.of(
                DataWriter.ZEROED,
                DataWriter.END,
                DataWriter.HEAP,
                DataFilling.IMAGE,
                FILL,
                Routes.CELLS,
                RUNTIME + "reset")
            .contains(name)
        || StaticFrames.isFrame(name)
        || name.startsWith(StackGuard.FLOOR)
        || name.matches("__rt\\.copy\\d.*");
  }

  /** Refuses a program that does not fit with so much code. */
  void requireRoom(long codeCells) {
    long dataCells = dataCells();
    long codeEnd = platform.codeStart() + codeCells;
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
    boolean constantsStayInRom =
        platform.dataStart().isPresent() && !fillsByStores && target.sharesMemory();
    List<Data> inRam =
        data.stream()
            .filter(
                it ->
                    !(constantsStayInRom
                        && (it.linkage().is(Linkage.Attribute.CONSTANT)
                            || !it.linkage().section().isEmpty())))
            .toList();
    return (DataWriter.size(inRam, target.abi().bytes()) + stackBytes) >> target.cellShift();
  }

  private Symbol codeSymbol(String name) {
    return Symbol.of(name, Bits.length(codeLimit - 1));
  }

  @Override
  public Symbol symbol(String name) {
    // Constants may lie with the code.
    long limit = target.sharesMemory() ? Math.max(codeLimit, dataLimit) : dataLimit;
    return name.equals(DataFilling.IMAGE)
        ? codeSymbol(name)
        : isCode(name)
            ? label(name)
            : Symbol.of(name, Bits.length(limit - 1)).up(target.cellShift());
  }

  private boolean isCode(String name) {
    return name.equals(FILL)
        || name.startsWith(CASE)
        || switch (definitionOf(name)) {
          case Function _ -> true;
          case Alias(_, _, String other) when other != null ->
              definitionOf(other) instanceof Function;
          case Data _ -> false;
          case null, default -> called.contains(name) || isFunction.test(name);
        };
  }

  @Override
  public @Nullable Position positionOf(String name) {
    return groups.positionOf(name) instanceof Position own
        ? own
        : target.abi().reloads()
                || target.cellShift() > 0
                || isCode(name)
                || name.startsWith(RUNTIME)
            ? null
            : new Position(name, 0);
  }

  @Override
  public void define(Data own) {
    definitions.put(own.name(), Optional.of(own));
  }

  @Override
  public Symbol label(String name) {
    return codeSymbol(name).down(target.control().shift()).tagged(target.control().tag());
  }

  @Override
  public @Nullable Function function(String name) {
    return definitionOf(name) instanceof Function it && platform.routine(name) == null ? it : null;
  }

  @Override
  public @Nullable InlineAssembly assembly(String name) {
    return (definitions.containsKey(name) || name.endsWith(".text"))
            && definitionOf(name) instanceof InlineAssembly it
        ? it
        : null;
  }

  @Override
  public Intrinsics intrinsics() {
    return intrinsics;
  }

  @Override
  public @Nullable Span placeOf(String name) {
    return program.functions().stream()
        .flatMap(Function::calls)
        .filter(it -> it.callee() instanceof Value.Global callee && callee.name().equals(name))
        .map(program.places()::of)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean isSoft(String name) {
    return softCalls.isSoft(name);
  }

  @Override
  public @Nullable String staticFrame(String function) {
    return frames.of(function);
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
    return name.equals(DataFilling.LOAD)
        ? new Intrinsic.CodeByte()
        : name.startsWith(RUNTIME) ? platform.intrinsic(name) : null;
  }
}
