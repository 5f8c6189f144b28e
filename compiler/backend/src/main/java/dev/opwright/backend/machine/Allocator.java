package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import dev.opwright.backend.select.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Assigns real registers, to the values that are used most densely first. Those that find none live
 * on the stack, and the round is repeated with their loads and stores in place.
 */
final class Allocator {
  /** Says that the operands of single instructions need more registers than there are. */
  private static final String TOO_FEW = "the registers that one instruction needs at once";

  /** The blocks from which a function counts as huge. */
  private static final int HUGE = 1000;

  /** A move between two registers, which disappears if they become the same. */
  private record Hint(int other, double weight) {}

  private final MachineFunction function;
  private final LiveRanges lifetimes;
  private final int[] order;
  private final Occupancy[] taken = new Occupancy[Abi.LIMIT];
  private final int[] assigned;
  private final double[] priorities;
  private final Map<Integer, List<Hint>> hints = new HashMap<>();
  private final long usable;

  private Allocator(MachineFunction function, Abi abi, int[] order, Spiller spiller) {
    this.function = function;
    this.order = order;
    lifetimes = new LiveRanges(function, abi);
    usable = IntStream.of(order).mapToLong(register -> 1L << register).sum();
    boolean resumes = function.resumes();
    for (int register : order) {
      taken[register] = new Occupancy(lifetimes.length());
      taken[register].take(lifetimes.of(register));
      for (int at = abi.saved().contains(register) && !resumes ? 0 : lifetimes.calls().size();
          at > 0;
          at--) {
        taken[register].take(lifetimes.calls().get(at - 1), lifetimes.calls().get(at - 1) + 1);
      }
    }
    assigned = new int[function.registerCount()];
    Arrays.setAll(assigned, register -> register < Abi.LIMIT ? register : Abi.NONE);
    priorities = new double[assigned.length];
    weigh(spiller);
  }

  /**
   * Afterwards the function has real registers only.
   *
   * @param excluded registers that are kept for another use
   * @return the bytes that spilled values take
   */
  static long allocate(MachineFunction function, Selector selector, long excluded) {
    Abi abi = selector.target().abi();
    long usable = selector.target().allocatable() & ~excluded;
    // Those that cost nothing to use come first; the first arguments are most often wanted.
    int[] order =
        Stream.of(
                abi.arguments().reversed(),
                abi.results(),
                abi.spare(),
                List.of(abi.link()),
                abi.saved())
            .flatMap(List::stream)
            .filter(register -> Abi.holds(usable, register))
            .distinct()
            .mapToInt(Integer::intValue)
            .toArray();
    var spiller = new Spiller(function, selector);
    spiller.spillApart(hopeless(function));
    Coalescer.apply(function, abi);
    while (true) {
      var round = new Allocator(function, abi, order, spiller);
      List<Integer> left = round.assign();
      if (left.isEmpty()) {
        Coalescer.rename(function, register -> round.assigned[register]);
        return spiller.bytes();
      }
      left.removeIf(spiller::isOwn);
      if (left.isEmpty()) {
        throw new Selector.NoWay(TOO_FEW);
      }
      spiller.spill(left, round.lifetimes);
    }
  }

  /**
   * The values of a huge function that stretch over the most blocks for the fewest uses. Finding
   * where each is live would take quadratic time, only to spill it.
   */
  private static List<Integer> hopeless(MachineFunction function) {
    if (function.blocks.size() < HUGE) {
      return List.of();
    }
    int[] first = new int[function.registerCount()];
    int[] span = new int[first.length];
    double[] uses = new double[first.length];
    for (int index = 0; index < function.blocks.size(); index++) {
      MachineBlock block = function.blocks.get(index);
      for (Code code : block.code) {
        for (int at = -1; at < code.inputs().length; at++) {
          int register = at < 0 ? code.result() : code.inputs()[at];
          if (register >= Abi.LIMIT) {
            first[register] = uses[register] == 0 ? index : first[register];
            span[register] = index - first[register];
            uses[register] += block.weight + Double.MIN_NORMAL;
          }
        }
      }
    }
    long room = (long) Abi.LIMIT * function.blocks.size();
    var hopeless = new ArrayList<Integer>();
    for (int register :
        IntStream.range(0, span.length)
            .filter(it -> span[it] > Abi.LIMIT)
            .boxed()
            .sorted(Comparator.comparingDouble(it -> span[it] / uses[it]))
            .toList()) {
      room -= span[register];
      if (room < 0) {
        hopeless.add(register);
      }
    }
    return hopeless;
  }

  private void weigh(Spiller spiller) {
    for (MachineBlock block : function.blocks) {
      for (Code code : block.code) {
        for (int input : code.inputs()) {
          priorities[input] += block.weight;
        }
        if (code.result() != Abi.NONE) {
          priorities[code.result()] += block.weight;
        }
        if (code instanceof Code.Move(int to, int from)) {
          hints.computeIfAbsent(to, _ -> new ArrayList<>()).add(new Hint(from, block.weight));
          hints.computeIfAbsent(from, _ -> new ArrayList<>()).add(new Hint(to, block.weight));
        }
      }
    }
    for (int register = Abi.LIMIT; register < priorities.length; register++) {
      int[] range = lifetimes.of(register);
      int size = 0;
      for (int at = 0; at < range.length; at += 2) {
        size += range[at + 1] - range[at];
      }
      // Spilling what the next instruction uses would free nothing.
      double worth = size <= 2 ? 1e30 : priorities[register] / Math.sqrt(size);
      priorities[register] =
          spiller.isOwn(register)
              ? Double.POSITIVE_INFINITY
              : function.literals.containsKey(register) && size > 2 ? worth / 3 : worth;
    }
  }

  /** Gives the registers that found no place. */
  private List<Integer> assign() {
    var waiting = new ArrayList<Integer>();
    for (int register = Abi.LIMIT; register < assigned.length; register++) {
      if (lifetimes.of(register).length > 0) {
        waiting.add(register);
      }
    }
    waiting.sort((a, b) -> Double.compare(priorities[b], priorities[a]));
    var left = new ArrayList<Integer>();
    for (int register : waiting) {
      int[] range = lifetimes.of(register);
      int chosen = hinted(register, range);
      for (int at = 0; at < order.length && chosen == Abi.NONE; at++) {
        chosen = taken[order[at]].isFree(range) ? order[at] : Abi.NONE;
      }
      if (chosen == Abi.NONE) {
        left.add(register);
      } else {
        assigned[register] = chosen;
        taken[chosen].take(range);
      }
    }
    return left;
  }

  private int hinted(int register, int[] range) {
    List<Hint> own = hints.get(register);
    if (own == null) {
      return Abi.NONE;
    }
    double[] gains = new double[Abi.LIMIT];
    for (Hint hint : own) {
      if (Abi.holds(usable, assigned[hint.other])) {
        gains[assigned[hint.other]] += hint.weight;
      }
    }
    int best = Abi.NONE;
    for (int candidate : order) {
      if (gains[candidate] > (best == Abi.NONE ? 0 : gains[best])
          && taken[candidate].isFree(range)) {
        best = candidate;
      }
    }
    return best;
  }
}
