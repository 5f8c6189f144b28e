package dev.opwright.il.flow;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Jump;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The graph of the blocks that can be reached, by their indices. */
public final class ControlFlow implements Graph<Integer> {
  private final List<List<Integer>> successors = new ArrayList<>();
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final List<Integer> order = new ArrayList<>();
  private final int[] rank;

  public ControlFlow(Function function) {
    this(function.blocks().stream().map(Block::jump).toList());
  }

  /** The graph of blocks that end in these jumps. */
  public ControlFlow(List<Jump> jumps) {
    for (Jump jump : jumps) {
      successors.add(jump.targets());
      predecessors.add(new ArrayList<>(2));
    }
    rank = new int[jumps.size()];
    Arrays.fill(rank, -1);
    search();
    for (int i = 0; i < order.size(); i++) {
      Integer block = order.get(i);
      rank[block] = i;
      for (int successor : successors.get(block)) {
        predecessors.get(successor).add(block);
      }
    }
  }

  /** Searches the later successor first, so that the order follows the text where it can. */
  private void search() {
    int[] stack = new int[rank.length];
    // For each block, its successors, and how many of them are still to be looked at.
    int[][] sorted = new int[rank.length][];
    int[] waiting = new int[rank.length];
    int depth = 1;
    rank[0] = 0;
    while (depth > 0) {
      int block = stack[depth - 1];
      if (sorted[block] == null) {
        sorted[block] = new int[successors.get(block).size()];
        for (int successor : successors.get(block)) {
          sorted[block][waiting[block]++] = successor;
        }
        Arrays.sort(sorted[block]);
      }
      while (waiting[block] > 0 && rank[sorted[block][waiting[block] - 1]] >= 0) {
        waiting[block]--;
      }
      int next = waiting[block] == 0 ? -1 : sorted[block][waiting[block] - 1];
      if (next < 0) {
        order.add(stack[--depth]);
      } else {
        rank[next] = 0;
        stack[depth++] = next;
      }
    }
    Collections.reverse(order);
  }

  /** The number of blocks, reached or not. */
  public int size() {
    return rank.length;
  }

  /** The blocks that can be reached, in reverse postorder. */
  @Override
  public List<Integer> nodes() {
    return Collections.unmodifiableList(order);
  }

  /** A block's position in {@link #nodes}, or -1. */
  public int rank(int block) {
    return rank[block];
  }

  /** In reverse postorder. */
  @Override
  public List<Integer> predecessors(Integer block) {
    return Collections.unmodifiableList(predecessors.get(block));
  }

  @Override
  public List<Integer> successors(Integer block) {
    return successors.get(block);
  }

  /** Whether an edge goes back to this block. Every cycle holds such a block. */
  public boolean startsCycle(int block) {
    List<Integer> before = predecessors.get(block);
    return !before.isEmpty() && rank[before.getLast()] >= rank[block];
  }
}
