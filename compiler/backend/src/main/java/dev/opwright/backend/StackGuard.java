package dev.opwright.backend;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.lower.FunctionLowering;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.plan.StaticFrames;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.il.opt.CallGraph;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a program on a bare board tests for room on its stack. Only a function that closes
 * a cycle of calls, or whose frame is large or grows, has a test. Each test allows for all the
 * frames up to the next one, so a program without such functions pays nothing as it runs.
 */
final class StackGuard {
  /** The lowest stack pointer that suits every test. The heap leaves the room above it free. */
  static final String FLOOR = ProgramContext.RUNTIME + "floor";

  static final String OVERFLOW = ProgramContext.RUNTIME + "stack_overflow";

  private static final int LARGE_FRAME = 256;

  /** Stands for the callee of every call through a pointer. */
  private static final String ANY = "";

  private final Map<String, Set<String>> callees = new HashMap<>();
  private final Map<String, ProgramContext.StackCheck> checks = new LinkedHashMap<>();
  private final Map<String, Long> frames = new HashMap<>();
  private final boolean enabled;
  private final int slack;

  /** {@code top} is where the stack starts; without it there are no tests. */
  StackGuard(Program program, OptionalLong top, Abi abi, StaticFrames statics) {
    enabled = top.isPresent();
    slack = abi.alignment() + 16;
    if (!enabled) {
      return;
    }
    for (Function function : program.functions()) {
      callees.put(function.name(), CallGraph.mentionedBy(function));
      if (function.calls().anyMatch(call -> !(call.callee() instanceof Value.Global))) {
        calleesOf(function.name()).add(ANY);
      }
    }
    callees.put(ANY, CallGraph.addressTaken(program));
    Set<String> recursive = closingCycles(program);
    boolean hasHeap =
        callees.values().stream().anyMatch(it -> it.contains(Primitive.SBRK.symbol()));
    for (Function function : program.functions()) {
      long variables =
          function.blocks().getFirst().body().stream()
              .mapToLong(
                  it -> it instanceof Instruction.Alloc(_, _, Value.Const(long size)) ? size : 0)
              .sum();
      variables = statics.of(function.name()) == null ? variables : 0;
      if (recursive.contains(function.name())
          || variables > LARGE_FRAME
          || FunctionLowering.movesStack(function)) {
        checks.put(
            function.name(),
            new ProgramContext.StackCheck(
                FLOOR + "." + checks.size(),
                variables > LARGE_FRAME ? variables : 0,
                hasHeap,
                top.getAsLong()));
      }
    }
  }

  /**
   * An object may be linked without our start-up code, and so without a console. It has a report of
   * an overflow that only waits for ever, which the start-up code replaces.
   */
  static Program withWeakReport(Program program) {
    var out =
        new FunctionBuilder(
            OVERFLOW, Linkage.EXPORTED.with(Linkage.Attribute.WEAK), null, program.pointerBits());
    FunctionBuilder.Label stay = out.label("stay");
    out.place(stay);
    out.jump(stay);
    return program.with(
        Stream.concat(program.definitions().stream(), Stream.of(out.build())).toList());
  }

  private Set<String> calleesOf(String function) {
    return callees.computeIfAbsent(function, _ -> new HashSet<>());
  }

  /** Some functions, at least one of every cycle. */
  private Set<String> closingCycles(Program program) {
    var found = new HashSet<String>();
    var finished = new HashSet<String>();
    for (String caller :
        Graph.<String>postorder(
            program.functions().stream().map(Function::name).toList(), this::calleesOf)) {
      calleesOf(caller).stream()
          .filter(it -> !finished.contains(it))
          .forEach(it -> found.add(it.equals(ANY) ? caller : it));
      finished.add(caller);
    }
    return found;
  }

  ProgramContext.@Nullable StackCheck checkOf(String function) {
    return checks.get(function);
  }

  /** Notes the bytes of stack that a call of a function takes, and the symbols that it uses. */
  void compiled(String function, long frame, Set<String> symbols) {
    if (enabled) {
      frames.put(
          function,
          frame
              - (checkOf(function) instanceof ProgramContext.StackCheck check
                  ? check.variables()
                  : 0));
      symbols.stream().filter(it -> !it.equals(OVERFLOW)).forEach(calleesOf(function)::add);
    }
  }

  /** For each floor's symbol, the bytes that it lies above the heap. */
  Map<String, Long> floors(String entry) {
    var roots = new ArrayList<>(checks.keySet());
    roots.addAll(List.of(entry, OVERFLOW));
    var below = new HashMap<String, Long>();
    for (String function :
        Graph.<String>postorder(
            roots,
            it -> calleesOf(it).stream().filter(callee -> !checks.containsKey(callee)).toList())) {
      below.put(
          function,
          calleesOf(function).stream()
              .mapToLong(
                  it ->
                      frames.getOrDefault(it, 0L)
                          + (checks.containsKey(it) ? 0 : below.getOrDefault(it, 0L)))
              .max()
              .orElse(0));
    }
    var floors = new LinkedHashMap<String, Long>();
    checks.forEach(
        (function, check) -> floors.put(check.floor(), below.getOrDefault(function, 0L) + slack));
    long most =
        roots.stream().mapToLong(it -> below.getOrDefault(it, 0L) + slack).max().orElseThrow();
    floors.put(FLOOR, enabled ? most : 0);
    return floors;
  }
}
