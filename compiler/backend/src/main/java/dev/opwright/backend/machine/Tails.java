package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Trades jumps for code at the ends of blocks, once registers are real. */
final class Tails {
  /** The most instructions that are repeated to spare a jump. */
  private static final int MAX_REPEATED = 5;

  private Tails() {}

  /** Gives a block that would jump to a short one its own copy of that. */
  static void repeat(List<MachineBlock> order) {
    for (int index = 0; index < order.size(); index++) {
      MachineBlock block = order.get(index);
      MachineBlock following = index + 1 < order.size() ? order.get(index + 1) : null;
      for (int round = 0;
          round < 2 && block.successors.size() == 1 && block.weight >= 0.25;
          round++) {
        MachineBlock next = block.successors.getFirst();
        if (next == following
            || next == block
            || next.size() > MAX_REPEATED
            || !next.labels.isEmpty()
            || !next.code.stream().allMatch(Tails::isPlain)) {
          break;
        }
        block.code.addAll(next.code);
        block.successors = next.successors;
        block.taken = next.taken;
      }
    }
  }

  /** Assembly may define labels, and a carry must not be parted from what gave it. */
  private static boolean isPlain(Code code) {
    return switch (code) {
      case Code.Apply apply ->
          !apply.takesCarry()
              && apply.pattern().steps().stream().noneMatch(it -> it.instruction() == Step.TEXT);
      case Code.Call call -> call.through() == null && call.back().isEmpty();
      default -> true;
    };
  }

  /**
   * Moves what several blocks do last before they go to the same one into a block that they share.
   */
  static void merge(MachineFunction function) {
    function.skipEmptyBlocks();
    var pending =
        new ArrayDeque<List<MachineBlock>>(
            function.blocks.stream()
                .filter(it -> it.successors.size() == 1)
                .collect(
                    Collectors.groupingBy(
                        it -> it.successors.getFirst(), LinkedHashMap::new, Collectors.toList()))
                .values());
    while (pending.poll() instanceof List<MachineBlock> siblings) {
      var alike = new LinkedHashMap<List<?>, List<MachineBlock>>();
      for (MachineBlock block : siblings.size() > 1 ? siblings : List.<MachineBlock>of()) {
        if (last(block) >= 0 && isPlain(block.code.get(last(block)))) {
          alike
              .computeIfAbsent(keyOf(block.code.get(last(block))), _ -> new ArrayList<>())
              .add(block);
        }
      }
      for (List<MachineBlock> group : alike.values()) {
        if (group.size() > 1) {
          var shared = new MachineBlock(group.stream().mapToDouble(it -> it.weight).sum());
          MachineBlock first = group.getFirst();
          shared.successors = first.successors;
          first.code.subList(0, last(first)).reversed().stream()
              .filter(Code.Source.class::isInstance)
              .findFirst()
              .ifPresent(shared.code::add);
          shared.code.add(first.code.get(last(first)));
          for (MachineBlock block : group) {
            block.code.remove(last(block));
            block.successors = List.of(shared);
          }
          function.blocks.add(shared);
          pending.add(group);
        }
      }
    }
  }

  private static int last(MachineBlock block) {
    int at = block.code.size() - 1;
    while (at >= 0 && block.code.get(at) instanceof Code.Source) {
      at--;
    }
    return at;
  }

  /** Equal for code that does the same. */
  private static List<?> keyOf(Code code) {
    return switch (code) {
      case Code.Apply it ->
          List.of(
              it.pattern().toString(),
              Arrays.toString(it.results()),
              Arrays.toString(it.inputs()),
              Stream.of(it.immediates()).map(Node::literal).toList());
      case Code.Call it -> List.of(it.name());
      default -> List.of(code);
    };
  }
}
