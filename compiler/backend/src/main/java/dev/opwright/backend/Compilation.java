package dev.opwright.backend;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.CodeText;
import dev.opwright.backend.emit.DataText;
import dev.opwright.backend.emit.DataWords;
import dev.opwright.backend.emit.Labels;
import dev.opwright.backend.lower.FunctionLowering;
import dev.opwright.backend.lower.Linking;
import dev.opwright.backend.lower.WordFunction;
import dev.opwright.backend.machine.Finisher;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.machine.Relaxation;
import dev.opwright.backend.platform.BarePlatform;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.platform.RuntimeLibrary;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Binary;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.isa.Processor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One program on its way to assembly. Only what the start-up code can reach is compiled. */
final class Compilation implements Linking {
  private static final String ENTRY = "_start";

  /** The function that fills a data memory that the image does not. */
  private static final String FILL = RUNTIME + "fill_data";

  private final Selector selector;
  private final Target target;
  private final Platform platform;
  private final RuntimeLibrary runtime;
  private final Finisher finisher;
  private final Map<String, Optional<Definition>> definitions = new HashMap<>();
  private final Set<String> stopping = new HashSet<>(List.of(Primitive.EXIT.symbol()));
  private final Set<String> reached =
      new HashSet<>(List.of(ENTRY, FILL, DataText.ZEROED, DataText.END));
  private final Deque<String> pending = new ArrayDeque<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Data> data = new ArrayList<>();
  private final List<String> exported;
  private final long codeLimit;
  private final long dataLimit;

  /** Takes functions in SSA form. */
  Compilation(Program program, Selector selector, Platform platform) {
    this.selector = selector;
    this.target = selector.target();
    this.platform = platform;
    this.runtime = new RuntimeLibrary(target, platform);
    this.dataLimit = platform.limit();
    this.codeLimit =
        target.sharesMemory()
            ? dataLimit
            : 1L << Math.min(30, target.description().code().addressBits());
    this.finisher =
        new Finisher(selector, codeLimit - 1, Math.min(dataLimit << target.cellShift(), 1L << 30));
    // A name of the program's must not be taken for one of the compiler's.
    UnaryOperator<String> apart =
        name ->
            name.startsWith(".L") || name.startsWith(RUNTIME) || name.equals(ENTRY)
                ? "program." + name
                : name;
    program
        .definitions()
        .forEach(it -> definitions.put(apart.apply(it.name()), Optional.of(it.rename(apart))));
    exported =
        program.definitions().stream()
            .filter(it -> it.linkage().exported())
            .map(it -> apart.apply(it.name()))
            .toList();
    // Several rounds, since a function that reports an error often stops through another.
    for (int round = 0; round < 3; round++) {
      program.functions().stream()
          .filter(this::stops)
          .forEach(function -> stopping.add(function.name()));
    }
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
  String assembly(Processor processor) {
    boolean starts = exported.contains("main");
    if (starts) {
      add(FunctionLowering.entry(ENTRY, platform.stackTop(), selector, this));
    } else {
      exported.forEach(this::reach);
    }
    compilePending();
    if (!target.sharesMemory()) {
      add(FunctionLowering.lower(filling(), selector, this));
    }
    List<Line> code =
        new Relaxation(finisher, selector, this::codeSymbol, platform.origin()).relax(lines);
    requireRoom(code.stream().mapToLong(Line::cells).sum());
    var labels = new Labels(processor);
    var out = new StringBuilder("\t.text\n");
    if (platform instanceof BarePlatform && platform.origin() != 0) {
      out.append("\t.org 0x").append(Long.toHexString(platform.origin())).append('\n');
    }
    for (String name : starts ? List.of(ENTRY) : exported) {
      out.append("\t.globl ").append(labels.of(name)).append('\n');
    }
    code.forEach(new CodeText(labels, out)::write);
    var text = new DataText(target, this, labels, out);
    if (target.sharesMemory()) {
      text.writeContents(data);
    } else {
      text.writeAddresses(data);
    }
    return out.toString();
  }

  private void compilePending() {
    while (pending.poll() instanceof String name) {
      switch (definitionOf(name)) {
        case Function function -> add(FunctionLowering.lower(function, selector, this));
        case Data found -> {
          data.add(found);
          found.forEachReference(this::reach);
        }
        case null -> {} // Another source is to define it.
      }
    }
  }

  private void add(WordFunction function) {
    lines.addAll(finisher.finish(function));
    function.symbols().forEach(this::reach);
  }

  private void reach(String name) {
    if (reached.add(name)) {
      pending.add(name);
    }
  }

  private @Nullable Definition definitionOf(String name) {
    return definitions
        .computeIfAbsent(name, _ -> Optional.ofNullable(runtime.find(name)))
        .orElse(null);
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

  private void requireRoom(long codeCells) {
    long dataCells = DataText.size(data, target.abi().bytes()) >> target.cellShift();
    long codeEnd = platform.origin() + codeCells;
    if (codeEnd > codeLimit || (target.sharesMemory() ? codeEnd : 0) + dataCells > dataLimit) {
      String unit = target.cellShift() == 0 ? "bytes" : "words";
      throw new Refusal(
          Diagnostic.ofBuild(
                  BackendCode.NO_ROOM,
                  "the program has %s %s of code and %s of data, which do not fit below %#x"
                      .formatted(
                          codeCells, unit, dataCells, codeEnd > codeLimit ? codeLimit : dataLimit))
              .withHelp(
                  "floating point and run-time checks take much room; --no-checks leaves the checks"
                      + " out"));
    }
  }

  private Symbol codeSymbol(String name) {
    return Symbol.of(name, Bits.length(codeLimit - 1));
  }

  @Override
  public Symbol symbol(String name) {
    boolean isCode =
        name.equals(FILL)
            || !name.equals(DataText.ZEROED)
                && !name.equals(DataText.END)
                && definitionOf(name) instanceof Function;
    return isCode
        ? codeSymbol(name)
        : Symbol.of(name, Bits.length(dataLimit - 1)).up(target.cellShift());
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
