package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the functions that are compiled so far change, with all that they call. Callees are compiled
 * first, so a caller can keep values wherever they leave room. That overlays the cells of functions
 * which are never active together.
 */
public final class CalleeClobbers {
  /** Stands for the callee of every call through a pointer. */
  private static final String ANY = "";

  private record Summary(Clobbers own, Set<String> callees) {}

  private final Abi abi;
  private final Clobbers usual;
  private final long byCalls;
  private final Predicate<String> isReplaceable;
  private final Map<String, Summary> summaries = new HashMap<>();
  private final Map<String, Clobbers> complete = new HashMap<>();

  /** By function, one that it may call and that had no summary when that was last asked. */
  private final Map<String, String> obstacles = new HashMap<>();

  private int cells;

  /**
   * @param targets all that a pointer can lead to; null if another object may give more
   * @param isReplaceable whether a link may put another function in place of one
   */
  public CalleeClobbers(
      Target target, @Nullable Set<String> targets, Predicate<String> isReplaceable) {
    this.abi = target.abi();
    this.usual = Clobbers.usual(abi);
    this.isReplaceable = isReplaceable;
    this.byCalls = Abi.maskOf(List.of(abi.link(), CodeGenerator.callScratch(target)));
    if (targets != null) {
      summaries.put(ANY, new Summary(new Clobbers(0, 0), targets));
    }
  }

  /** How many cells the code so far uses. */
  public int cells() {
    return cells;
  }

  Clobbers of(Code.Call call) {
    if (call.resumes()) {
      return Clobbers.EVERYTHING;
    }
    // An instruction that calls the host keeps the convention, and knows nothing of cells.
    Clobbers callee = isTrap(call) ? new Clobbers(usual.registers(), 0) : of(call.name());
    return new Clobbers(
        callee.registers() & usual.registers() | (isTrap(call) ? 0 : byCalls), callee.cells());
  }

  private static boolean isTrap(Code.Call call) {
    return call.through() instanceof Code.Apply apply && apply.pattern().tree().isConstant();
  }

  private Clobbers of(String name) {
    Clobbers all = complete.get(name);
    if (all != null) {
      return all;
    }
    all = new Clobbers(0, 0);
    var seen = new HashSet<>(Set.of(name));
    var pending = new ArrayDeque<>(seen);
    while (pending.poll() instanceof String next) {
      if (complete.get(next) instanceof Clobbers known) {
        all = all.and(known);
      } else if (obstacles.get(next) instanceof String obstacle && !isKnown(obstacle)) {
        obstacles.put(name, obstacle);
        return usual;
      } else if (summaries.get(next) instanceof Summary summary && isKnown(next)) {
        all = all.and(summary.own);
        summary.callees.stream().filter(seen::add).forEach(pending::add);
      } else {
        obstacles.put(name, next);
        return usual;
      }
    }
    complete.put(name, all);
    return all;
  }

  private boolean isKnown(String name) {
    return summaries.containsKey(name) && !isReplaceable.test(name);
  }

  /** What a function's own code writes; {@code homes} is empty if its registers are real. */
  private Clobbers own(Stream<Code> code, int[] homes, long more) {
    long[] registers = {more};
    int[] count = {0};
    code.forEach(
        each -> {
          Code inner =
              each instanceof Code.Call call && call.through() != null ? call.through() : each;
          registers[0] |= inner instanceof Code.Apply apply ? apply.pattern().clobbers() : 0;
          registers[0] |= each instanceof Code.Call call && isTrap(call) ? of(call).registers() : 0;
          for (int result : inner.results()) {
            int location =
                inner instanceof Code.Apply || homes.length == 0 ? result : homes[result];
            registers[0] |= Abi.maskOf(List.of(location));
          }
        });
    if (abi.cells() instanceof Abi.Cells known) {
      count[0] = known.fixed();
      IntStream.of(homes)
          .skip(Abi.LIMIT)
          .forEach(it -> count[0] = Math.max(count[0], it - known.first() + 1));
    }
    return new Clobbers(registers[0], count[0]);
  }

  /**
   * What a function changes: by the convention, or with {@code exactly}, as far as its callees are
   * known. Code that can only end the program does not count.
   */
  Clobbers ofBody(MachineFunction function, int[] homes, long more, boolean exactly) {
    List<Code> code =
        function.blocks.stream()
            .filter(it -> exactly || !it.successors.isEmpty() || it.returns())
            .flatMap(it -> it.code.stream())
            .toList();
    Clobbers all =
        own(code.stream(), homes, more).and(new Clobbers(0, exactly ? handedOver(function) : 0));
    for (Code each : code) {
      all = each instanceof Code.Call call ? all.and(of(call)) : all;
    }
    return all;
  }

  /** The cells up to the last that holds an argument or a result. */
  private int handedOver(MachineFunction function) {
    return abi.cells() instanceof Abi.Cells known
        ? function
            .code()
            .flatMapToInt(
                it -> IntStream.concat(IntStream.of(it.inputs()), IntStream.of(it.results())))
            .filter(it -> it < Abi.LIMIT)
            .map(it -> it - known.first() + 1)
            .max()
            .orElse(0)
        : 0;
  }

  /** Takes note of a function whose code is all instructions and calls. */
  void note(MachineFunction function, int[] homes, long more) {
    Clobbers own =
        own(function.code(), homes, more | byCalls)
            .and(new Clobbers(function.resumes() ? -1 : 0, handedOver(function)));
    Set<String> callees =
        function
            .code()
            .filter(Code.Call.class::isInstance)
            .map(Code.Call.class::cast)
            .filter(it -> !isTrap(it) && !it.resumes())
            .map(Code.Call::name)
            .collect(Collectors.toCollection(HashSet::new));
    function
        .code()
        .filter(Code.TailCall.class::isInstance)
        .forEach(it -> callees.add(((Code.TailCall) it).name()));
    cells = Math.max(cells, own.cells());
    // What is written in assembly may do all that the convention allows.
    if (function.frame.kind() != FrameNeeds.Kind.NAKED) {
      summaries.put(function.name, new Summary(own, callees));
    }
  }
}
