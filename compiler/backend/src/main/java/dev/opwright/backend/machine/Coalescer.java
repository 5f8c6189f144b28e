package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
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

  private final int[] leaders;

  /** By leader, the pairs of its lifetime as a map from start to end; made on the first merge. */
  private final Map<Integer, NavigableMap<Integer, Integer>> merged = new HashMap<>();

  private final LiveRanges lifetimes;

  private Coalescer(MachineFunction function, Abi abi) {
    leaders = IntStream.range(0, function.registerCount()).toArray();
    lifetimes = new LiveRanges(function, abi);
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
    NavigableMap<Integer, Integer> ranges = rangesOf(large);
    for (var range : rangesOf(small).entrySet()) {
      var before = ranges.lowerEntry(range.getValue());
      if (before != null && before.getValue() > range.getKey()) {
        return;
      }
    }
    ranges.putAll(rangesOf(small));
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
