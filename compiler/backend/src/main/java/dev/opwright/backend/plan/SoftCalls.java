package dev.opwright.backend.plan;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.ReturnStack;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.AbiType;
import dev.opwright.il.Builtin;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Chooses the functions that are called by a jump, with the way back among their variables. They
 * are those that could overflow a small stack of return addresses, or all if there is no call.
 */
public final class SoftCalls {
  /**
   * The calls that the start-up code, and a helper routine with its own helpers, add to a chain.
   */
  private static final int RUNTIME_DEPTH = 5;

  /** No more than this is left free for return addresses that lie among other data. */
  private static final int DEEPEST = 24;

  private static final String INNER = ".inner";

  private final Set<String> soft = new HashSet<>();
  private final Calls calls;
  private final boolean isAll;
  private final Program program;
  private boolean countsEntries;

  /**
   * @param capacity how many calls a stack holds on the platform
   * @param checks whether calls from other objects are counted, so that too many are an error
   * @throws Refusal if the program needs such calls, and the processor cannot make them
   */
  public SoftCalls(
      Program source,
      Calls calls,
      Selector selector,
      ToLongFunction<ReturnStack> capacity,
      boolean checks) {
    this.calls = calls;
    Target target = selector.target();
    ReturnStack stack = target.separateStack();
    long depth = stack == null ? ReturnStack.ANY : capacity.applyAsLong(stack);
    boolean unwinds =
        stack != null && source.functions().stream().anyMatch(Builtin.SETJMP::isCalledBy);
    boolean hasCall = !target.control().calls().isEmpty() || selector.callsThroughRegister();
    isAll = !hasCall || depth <= RUNTIME_DEPTH && selector.jumpsThroughRegister();
    // Each call between objects keeps a return address, and those get at least half of the stack.
    long own = Math.min(calls.isClosed() ? depth : depth / 2, DEEPEST);
    if (unwinds && !isAll && !calls.isClosed()) {
      throw BackendCode.CANNOT_COMPILE.refusal(
          "`longjmp` cannot undo the calls of other objects on " + target.description().name(),
          "name all the sources in one command");
    } else if (depth != ReturnStack.ANY || unwinds) {
      choose(unwinds ? 0 : own / (calls.handlers().isEmpty() ? 1 : 2) - RUNTIME_DEPTH);
    }
    if (soft.stream().anyMatch(it -> it.equals(Calls.ANY) || calls.taken().contains(it))
        && calls.isClosed()) {
      soft.add(Calls.ANY);
      soft.addAll(calls.taken());
    } else {
      soft.remove(Calls.ANY);
    }
    source.functions().stream()
        .filter(
            it ->
                it.linkage().is(Linkage.Attribute.NAKED)
                    || it.linkage().is(Linkage.Attribute.WEAK) && isSeen(it)
                    || it.variadic() && isSeen(it))
        .forEach(it -> soft.remove(it.name()));
    soft.removeAll(calls.handlers());
    boolean cannotJump = !soft.isEmpty() && !selector.jumpsThroughRegister();
    if (cannotJump
        && !unwinds
        && stack != null
        && calls.isClosed()
        && DepthChecks.added(
                source,
                calls,
                Math.min(depth, room(stack, target)) / (calls.handlers().isEmpty() ? 1 : 2)
                    - RUNTIME_DEPTH)
            instanceof Program checked) {
      soft.clear();
      program = checked;
      return;
    } else if (cannotJump) {
      throw BackendCode.CANNOT_COMPILE.refusal(
          (unwinds
                  ? "`longjmp` cannot undo calls on "
                  : "calls may nest too deep for the return addresses of ")
              + target.description().name(),
          "that needs an instruction that jumps to a computed address"
              + (calls.isClosed() ? "" : ", or all the sources in one command"));
    }
    Set<String> reentered =
        source.functions().stream()
            .filter(
                it ->
                    isSeen(it)
                        && calls.isCyclic(it.name())
                        && !it.linkage().is(Linkage.Attribute.NAKED))
            .map(Function::name)
            .collect(Collectors.toSet());
    if (isAll) {
      program = source;
    } else if (checks && stack != null && depth != ReturnStack.ANY && !reentered.isEmpty()) {
      countsEntries = true;
      program =
          DepthChecks.addedTo(
              wrapped(source),
              reentered,
              Math.max(1, Math.min(depth, room(stack, target)) - Math.max(own, RUNTIME_DEPTH)));
    } else {
      program = wrapped(source);
    }
  }

  /** Whether the program counts how deep other objects call it, and so may report an overflow. */
  public boolean countsEntries() {
    return countsEntries;
  }

  /** How many calls the stack holds before it meets other data. */
  private static long room(ReturnStack stack, Target target) {
    if (stack.memory() != target.data()) {
      return Math.min(stack.depth(), Short.MAX_VALUE);
    }
    long depth = Math.min(stack.depth(), ReturnStack.KEPT_FREE);
    boolean meetsCells =
        target.abi().cells() instanceof Abi.Cells cells
            && stack
                .cells(stack.atReset(), depth)
                .anyMatch(it -> it >= cells.address() && it < cells.address() + cells.near());
    return meetsCells ? Math.min(depth, DEEPEST) : depth;
  }

  private void choose(long room) {
    var depths = new HashMap<String, Long>();
    for (List<String> group : calls.calleesFirst()) {
      long below = calls.mostOfCallees(group, depths);
      boolean jumps = calls.isCyclic(group.getFirst()) || below >= room;
      soft.addAll(jumps ? group : List.of());
      group.forEach(it -> depths.put(it, below + (jumps || it.isBlank() ? 0 : 1)));
    }
    soft.removeIf(it -> it.isBlank() && !it.equals(Calls.ANY));
  }

  /** Whether code that does not know of the choice may call a function. */
  private boolean isSeen(Function function) {
    return !calls.isClosed()
        && (calls.entries().contains(function.name()) || calls.taken().contains(function.name()));
  }

  /**
   * Such a function keeps its name for one that is called as usual, and that passes the call on.
   */
  private Program wrapped(Program source) {
    Set<String> seen =
        source.functions().stream()
            .filter(it -> soft.contains(it.name()) && isSeen(it))
            .map(Function::name)
            .collect(Collectors.toSet());
    var definitions = new ArrayList<Definition>();
    UnaryOperator<Instruction.Call> inwards =
        call ->
            call.callee() instanceof Value.Global callee && seen.contains(callee.name())
                ? new Instruction.Call(
                    call.result(),
                    call.returns(),
                    Value.global(callee.name() + INNER),
                    call.arguments(),
                    call.variadicFrom())
                : call;
    for (Definition definition : source.mapFunctions(it -> it.mapCalls(inwards)).definitions()) {
      if (definition instanceof Function it && seen.contains(it.name())) {
        definitions.add(
            new Function(
                it.name() + INNER,
                Linkage.LOCAL,
                it.returns(),
                it.parameters(),
                false,
                it.blocks(),
                it.tempCount()));
        definitions.add(wrapper(it, source.pointerBits()));
        soft.remove(it.name());
        soft.add(it.name() + INNER);
      } else {
        definitions.add(definition);
      }
    }
    return seen.isEmpty() ? source : source.with(definitions);
  }

  private static Function wrapper(Function inner, int pointerBits) {
    var out = new FunctionBuilder(inner.name(), inner.linkage(), inner.returns(), pointerBits);
    List<Instruction.Argument> arguments =
        inner.parameters().stream()
            .map(it -> new Instruction.Argument(it.type(), out.parameter(it.type(), "")))
            .toList();
    Value callee = Value.global(inner.name() + INNER);
    if (inner.returns() instanceof AbiType returns) {
      out.ret(out.call(returns, callee, arguments, Instruction.Call.FIXED));
    } else {
      out.callVoid(callee, arguments, Instruction.Call.FIXED);
      out.ret(null);
    }
    return out.build();
  }

  public Program program() {
    return program;
  }

  /** With no name, whether the calls through pointers are. */
  public boolean isSoft(String function) {
    return isAll || soft.contains(function);
  }
}
