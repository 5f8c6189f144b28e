package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Gives both ends of a move one register where their lifetimes allow, the most frequent first. */
final class Coalescer {
  private record Copy(Code.Move move, double weight) {}

  /** A long life in fewer registers than this would crowd out what can take no others. */
  private static final int FEWEST = 4;

  private final Map<Integer, Long> classes;
  private final long general;
  private final long floats;
  private final int[] leaders;

  /** By leader, the pairs of its lifetime as a map from start to end; made on the first merge. */
  private final Map<Integer, NavigableMap<Integer, Integer>> merged = new HashMap<>();

  private final LiveRanges lifetimes;

  private Coalescer(MachineFunction function, Abi abi) {
    classes = function.classes;
    general = Abi.maskOf(abi.homes());
    floats = abi.floats().mask();
    leaders = IntStream.range(0, function.registerCount()).toArray();
    lifetimes = new LiveRanges(function, abi, _ -> Clobbers.EVERYTHING);
  }

  static void apply(MachineFunction function, Abi abi) {
    var copies = new ArrayList<Copy>();
    for (MachineBlock block : function.blocks) {
      for (Code code : block.code) {
        if (code instanceof Code.Move move
            && Math.min(move.result(), move.source()) >= Abi.LIMIT
            && !function.literals.containsKey(move.source())
            && !function.literals.containsKey(move.result())) {
          copies.add(new Copy(move, block.weight));
        }
      }
    }
    if (copies.isEmpty()) {
      return;
    }
    copies.sort(Comparator.comparingDouble(Copy::weight).reversed());
    var coalescer = new Coalescer(function, abi);
    copies.forEach(copy -> coalescer.join(copy.move.result(), copy.move.source()));
    rename(function, coalescer::leader);
  }

  /** Renames registers, and drops the moves that then do nothing. */
  static void rename(MachineFunction function, IntUnaryOperator registers) {
    for (MachineBlock block : function.blocks) {
      block.code.replaceAll(code -> code.renamed(registers));
      block.code.removeIf(code -> code instanceof Code.Move(int to, int from) && to == from);
    }
  }

  private int leader(int register) {
    int at = register;
    while (leaders[at] != at) {
      leaders[at] = leaders[leaders[at]];
      at = leaders[at];
    }
    return at;
  }

  private void join(int first, int second) {
    int large = leader(first);
    int small = leader(second);
    if (rangesOf(large).size() < rangesOf(small).size()) {
      large = small;
      small = leader(first);
    }
    long one = classes.getOrDefault(large, general) & (general | floats);
    long other = classes.getOrDefault(small, general) & (general | floats);
    if (large == small || one != other && Long.bitCount(one & other) < FEWEST) {
      return;
    }
    NavigableMap<Integer, Integer> ranges = rangesOf(large);
    for (var range : rangesOf(small).entrySet()) {
      var before = ranges.lowerEntry(range.getValue());
      if (before != null && before.getValue() > range.getKey()) {
        return;
      }
    }
    ranges.putAll(rangesOf(small));
    if ((one & other) != general) {
      classes.put(large, one & other);
    }
    merged.remove(small);
    leaders[small] = large;
  }

  private NavigableMap<Integer, Integer> rangesOf(int leader) {
    return merged.computeIfAbsent(
        leader,
        _ -> {
          var ranges = new TreeMap<Integer, Integer>();
          int[] pairs = lifetimes.of(leader);
          for (int at = 0; at < pairs.length; at += 2) {
            ranges.put(pairs[at], pairs[at + 1]);
          }
          return ranges;
        });
  }
}
