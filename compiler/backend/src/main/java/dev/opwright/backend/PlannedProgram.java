package dev.opwright.backend;

import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.plan.Calls;
import dev.opwright.backend.plan.DataGroups;
import dev.opwright.backend.plan.SoftCalls;
import dev.opwright.backend.plan.StaticFrames;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.Alias;
import dev.opwright.il.Builtin;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.il.opt.CallGraph;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is settled about a whole program before any function is lowered: its names, its kinds of
 * calls and frames, and its stack checks. Helper routines join its definitions as they are asked
 * for.
 */
final class PlannedProgram implements ProgramContext {
  static final String ENTRY = "_start";

  final Selector selector;
  final Target target;
  final Platform platform;
  final Role role;
  final Program program;
  final Calls calls;
  final StaticFrames frames;
  final DataGroups groups;
  final StackGuard guard;
  final List<String> exported;
  final long codeLimit;
  final long dataLimit;
  final boolean separatesSections;
  final boolean fillsByStores;

  private final Routines runtime;
  private final Intrinsics intrinsics;
  private final SoftCalls softCalls;
  private final Predicate<String> isFunction;
  private final boolean debug;
  private final Map<String, Optional<Definition>> definitions = new HashMap<>();
  private final Set<String> stopping = new HashSet<>(List.of(Primitive.EXIT.symbol()));

  /** The names that some function calls, which are code even if another object defines them. */
  private final Set<String> called = new HashSet<>();

  /** Takes functions in SSA form. */
  PlannedProgram(
      Program source,
      Selector selector,
      Platform platform,
      Routines runtime,
      Intrinsics intrinsics,
      Compilation.Options options) {
    this.intrinsics = intrinsics;
    this.debug = options.debug();
    this.role = options.role();
    this.isFunction = options.isFunction();
    this.fillsByStores = StartUp.fillsByStores(role, platform);
    this.separatesSections = options.separatesSections() && !fillsByStores;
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
                            && List.of(DataFilling.NAME, DataFilling.IMAGE, DataFilling.LOAD)
                                .contains(name))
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
    calls = new Calls(renamed, role.main(), isOwn);
    softCalls = new SoftCalls(renamed, calls, selector, platform::callsHeldBy, options.checks());
    program =
        role.isPlain() && softCalls.countsEntries()
            ? StackGuard.withWeakReport(softCalls.program())
            : softCalls.program();
    groups =
        separatesSections || fillsByStores ? DataGroups.NONE : DataGroups.of(program, selector);
    frames = new StaticFrames(program, calls, target.abi());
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
            options.checks() && role.starts() ? platform.stackTop() : OptionalLong.empty(),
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

  /** The routines that it defines for the other objects of its link. */
  Stream<String> offered() {
    return Stream.concat(
        role.exported().stream().sorted(),
        Stream.of(StackGuard.OVERFLOW).filter(it -> role.starts() && role.isElsewhere(it)));
  }

  @Nullable Definition definitionOf(String name) {
    return definitions
        .computeIfAbsent(name, _ -> Optional.ofNullable(isHelper(name) ? runtime.find(name) : null))
        .orElse(null);
  }

  /** Whether a name has a definition, without looking for one among the helper routines. */
  boolean defines(String name) {
    return definitions.getOrDefault(name, Optional.empty()).isPresent();
  }

  boolean isHelper(String name) {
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
                DataFilling.NAME,
                Routes.CELLS,
                RUNTIME + "reset")
            .contains(name)
        || StaticFrames.isFrame(name)
        || name.startsWith(StackGuard.FLOOR)
        || name.matches("__rt\\.copy\\d.*");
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
    return name.equals(DataFilling.NAME)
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
