package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives values their homes, those that are used most densely first: a register or, where there are
 * cells, the first cell that no callee changes meanwhile. Those that find none live on the stack,
 * and the round is repeated with their loads and stores in place.
 */
final class Allocator {
  /** Says that the operands of single instructions need more registers than there are. */
  private static final String TOO_FEW = "the registers that one instruction needs at once";

  /** The blocks from which a function counts as huge. */
  private static final int HUGE = 1000;

  /**
   * @param homes by register, its location
   * @param spilled the bytes that values on the stack take
   */
  record Allocation(int[] homes, long spilled) {}

  /** A move between two registers, which disappears if they become the same. */
  private record Hint(int other, double weight) {}

  private final MachineFunction function;
  private final Target target;
  private final Abi abi;
  private final LiveRanges lifetimes;
  private final Pairs pairs;
  private final int[] order;

  /** By location; made when first needed. */
  private final List<@Nullable Occupancy> taken = new ArrayList<>();

  private final int[] assigned;
  private final double[] priorities;
  private final Map<Integer, List<Hint>> hints = new HashMap<>();
  private final long usable;

  /** Where a call may lead back into the function, so that no cell keeps its value. */
  private final Occupancy reentered;

  private Allocator(
      MachineFunction function,
      Target target,
      int[] order,
      Spiller spiller,
      java.util.function.Function<Code.Call, Clobbers> callees) {
    this.function = function;
    this.target = target;
    this.abi = target.abi();
    this.order = order;
    lifetimes = new LiveRanges(function, abi, callees);
    pairs = new Pairs(function, abi);
    usable = IntStream.of(order).mapToLong(register -> 1L << register).sum();
    reentered = new Occupancy(lifetimes.length());
    lifetimes.barriers().stream()
        .filter(it -> it.clobbers().cells() == Clobbers.ALL)
        .forEach(it -> reentered.take(it.start(), it.end()));
    assigned = new int[function.registerCount()];
    Arrays.setAll(assigned, register -> register < Abi.LIMIT ? register : Abi.NONE);
    priorities = new double[assigned.length];
    weigh(spiller);
  }

  /** {@code excluded} are the registers that are kept for another use. */
  static Allocation allocate(
      MachineFunction function,
      Selector selector,
      long excluded,
      java.util.function.Function<Code.Call, Clobbers> callees) {
    Abi abi = selector.target().abi();
    int[] order =
        Stream.concat(abi.homes().stream(), abi.floats().homes().stream())
            .filter(it -> !Abi.holds(excluded, it))
            .mapToInt(Integer::intValue)
            .toArray();
    var spiller = new Spiller(function, selector);
    spiller.spillApart(abi.cells() == null ? hopeless(function) : List.of());
    Coalescer.apply(function, abi);
    while (true) {
      var round = new Allocator(function, selector.target(), order, spiller, callees);
      List<Integer> left = round.assign();
      if (left.isEmpty()) {
        return new Allocation(round.assigned, spiller.bytes());
      }
      left.removeIf(spiller::isOwn);
      if (left.isEmpty()) {
        throw new NoWay(TOO_FEW);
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
        for (int[] registers : List.of(code.results(), code.inputs())) {
          for (int register : registers) {
            first[register] = uses[register] == 0 ? index : first[register];
            span[register] = index - first[register];
            uses[register] += block.weight + Double.MIN_NORMAL;
          }
        }
      }
    }
    long room = (long) Long.SIZE * function.blocks.size();
    var hopeless = new ArrayList<Integer>();
    for (int register :
        IntStream.range(Abi.LIMIT, span.length)
            .filter(it -> span[it] > Long.SIZE)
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
        for (int result : code.results()) {
          priorities[result] += block.weight;
        }
        if (code instanceof Code.Move(int to, int from)) {
          hint(to, from, block.weight);
        } else if (code instanceof Code.Link link
            && link.left().op() == Op.REGISTER
            && link.results().length == 1) {
          hint(link.results()[0], link.left().number(), block.weight);
        } else if (code instanceof Code.Operation it
            && it.results().length == 1
            && it.inputs().length > 0
            && !it.tree().op().loads()) {
          hint(it.results()[0], it.inputs()[0], block.weight);
        } else if (code instanceof Code.Apply it
            && it.results().length == 1
            && it.inputs().length > 0) {
          // Short encodings often overwrite their first operand.
          hint(it.results()[0], it.inputs()[0], block.weight / 64);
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
      double worth = size <= 2 && !abi.reloads() ? 1e30 : priorities[register] / Math.sqrt(size);
      // Of those that must have a register, the ones with the fewest to choose from go first.
      int choices = Long.bitCount(function.classes.getOrDefault(register, usable) & usable);
      priorities[register] =
          spiller.isOwn(register) && abi.cells() == null
                  || function.classes.containsKey(register) && size <= 8
              ? 1e40 / (1 + choices)
              : function.literals.containsKey(register) && size > 2 ? worth / 3 : worth;
    }
  }

  private void hint(int one, int other, double weight) {
    hints.computeIfAbsent(one, _ -> new ArrayList<>()).add(new Hint(other, weight));
    hints.computeIfAbsent(other, _ -> new ArrayList<>()).add(new Hint(one, weight));
  }

  private Occupancy occupancy(int location) {
    while (taken.size() <= location) {
      taken.add(null);
    }
    Occupancy known = taken.get(location);
    if (known == null) {
      known = new Occupancy(lifetimes.length());
      taken.set(location, known);
      known.take(location < Abi.LIMIT ? lifetimes.of(location) : Code.NONE);
      int cell = location - abi.units().size();
      for (LiveRanges.Barrier barrier : lifetimes.barriers()) {
        if (cell < 0
            ? Abi.holds(barrier.clobbers().registers(), location)
            : cell < barrier.clobbers().cells()) {
          known.take(barrier.start(), barrier.end());
        }
      }
    }
    return known;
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
      int low = pairs.lowOf(register);
      int high = pairs.high[low];
      if (assigned[register] == Abi.NONE && high != Abi.NONE && assigned[low] == assigned[high]) {
        assignPair(low, high);
      }
      if (assigned[register] == Abi.NONE && !assignAlone(register)) {
        left.add(register);
      }
    }
    return left;
  }

  private boolean fits(int register, int location) {
    boolean isHome =
        location < abi.units().size()
            ? Abi.holds(
                usable & function.classes.getOrDefault(register, ~target.floats()), location)
            : abi.cells() instanceof Abi.Cells cells && location >= cells.first() + cells.fixed();
    return isHome && occupancy(location).isFree(lifetimes.of(register));
  }

  private void give(int register, int location) {
    assigned[register] = location;
    occupancy(location).take(lifetimes.of(register));
  }

  /**
   * The locations to try, in order: those of its hints, the registers, and the cells without end.
   */
  private IntStream candidates(int register) {
    var gains = new HashMap<Integer, Double>();
    for (Hint hint : hints.getOrDefault(register, List.of())) {
      if (assigned[hint.other] != Abi.NONE) {
        gains.merge(assigned[hint.other], hint.weight, Double::sum);
      }
    }
    IntStream registers = IntStream.of(order);
    if (!gains.isEmpty()) {
      // A kept register is not worth its saving to spare a short encoding.
      registers =
          IntStream.concat(
              gains.keySet().stream()
                  .sorted(Comparator.comparingDouble(it -> -gains.getOrDefault(it, 0.0)))
                  .mapToInt(it -> it),
              registers);
    }
    return abi.cells() instanceof Abi.Cells cells && reentered.isFree(lifetimes.of(register))
        ? IntStream.concat(registers, IntStream.range(cells.first() + cells.fixed(), 1 << 16))
        : registers;
  }

  private boolean assignAlone(int register) {
    OptionalInt chosen = candidates(register).filter(it -> fits(register, it)).findFirst();
    chosen.ifPresent(it -> give(register, it));
    return chosen.isPresent();
  }

  private void assignPair(int low, int high) {
    if (abi.cells() == null || reentered.isFree(lifetimes.of(high))) {
      candidates(low)
          .filter(it -> above(it) != Abi.NONE && fits(low, it) && fits(high, above(it)))
          .findFirst()
          .ifPresent(
              it -> {
                give(low, it);
                give(high, above(it));
              });
    }
  }

  /** Where the upper word of a pair goes if the lower goes to a location; none if it cannot. */
  private int above(int location) {
    int cell = location - abi.units().size();
    if (cell < 0) {
      return target.pairAbove(location);
    }
    return cell % 2 == (target.data().bigEndian() ? 1 : 0)
        ? abi.units().size() + (cell ^ 1)
        : Abi.NONE;
  }
}
