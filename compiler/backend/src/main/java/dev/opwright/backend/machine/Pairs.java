package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the virtual registers that are the two words of one number, and are best kept side by side.
 */
final class Pairs {
  /** By register, the one that holds the word above it, or {@link Abi#NONE}. */
  final int[] high;

  private final int[] low;

  Pairs(MachineFunction function, Abi abi) {
    high = new int[function.registerCount()];
    Arrays.fill(high, Abi.NONE);
    low = high.clone();
    if (abi.pointerWords() == 1) {
      return;
    }
    for (List<Integer> words :
        List.of(abi.arguments(), abi.results(), abi.softLink(), abi.stack(), abi.frame())) {
      for (int at = 0; at + 1 < words.size(); at += 2) {
        join(words.get(at), words.get(at + 1));
      }
    }
    function.code().forEach(it -> inAddresses(it instanceof Code.Call call ? call.through() : it));
    for (int round = 0; round < 2; round++) {
      for (MachineBlock block : function.blocks) {
        List<Code> code = block.code.stream().filter(it -> !(it instanceof Code.Source)).toList();
        for (int at = 0; at < code.size(); at++) {
          inNeighbours(code.get(at), code.get(Math.min(at + 1, code.size() - 1)));
        }
      }
    }
  }

  /** The lower register of a pair, given either; the register itself if it is in none. */
  int lowOf(int register) {
    return low[register] == Abi.NONE ? register : low[register];
  }

  private void inAddresses(@Nullable Code code) {
    if (code instanceof Code.Operation operation) {
      for (Node node : Node.BOTTOM_UP.nodes(operation.tree())) {
        if (node.op() == Op.PAIR) {
          join(node.left(), node.right());
        }
      }
    }
  }

  private void inNeighbours(Code first, Code second) {
    Code.Handover handover =
        switch (first) {
          case Code.Call call -> call.arguments();
          case Code.Return exit -> exit.values();
          case Code.Receive receive -> receive.values();
          default -> Code.Handover.NOTHING;
        };
    for (int at = 0; at + 1 < handover.places().length; at++) {
      if (high[handover.places()[at]] == handover.places()[at + 1]) {
        join(handover.registers()[at], handover.registers()[at + 1]);
      }
    }
    if (first instanceof Code.Link a
        && second instanceof Code.Link b
        && b.position() == a.position() + 1
        && a.position() % 2 == 0
        && a.op() == b.op() | b.op() == Op.SHR) {
      Code.Link lower = b.op() == Op.SHR ? b : a;
      Code.Link upper = b.op() == Op.SHR ? a : b;
      join(lower.left(), upper.left());
      join(lower.right(), upper.right());
      if (a.results().length + b.results().length == 2) {
        join(lower.results()[0], upper.results()[0]);
      }
    } else if (first instanceof Code.Move a
        && second instanceof Code.Move b
        && (high[a.result()] == b.result() || high[a.source()] == b.source())) {
      join(a.result(), b.result());
      join(a.source(), b.source());
    } else if (first instanceof Code.Operation product && product.results().length == 2) {
      join(product.results()[0], product.results()[1]);
    }
  }

  private void join(Node lower, Node upper) {
    if (lower.op() == Op.REGISTER && upper.op() == Op.REGISTER) {
      join(lower.number(), upper.number());
    }
  }

  private void join(int lower, int upper) {
    if (lower != upper
        && Math.min(lower, upper) >= 0
        && lower < Abi.LIMIT == upper < Abi.LIMIT
        && IntStream.of(high[lower], low[lower], high[upper], low[upper])
            .allMatch(it -> it == Abi.NONE)) {
      high[lower] = upper;
      low[upper] = lower;
    }
  }
}
