package dev.opwright.il.flow;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Jump;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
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
    // Of each table, the successors that are still to be looked at.
    var waiting = new HashMap<Integer, Iterator<Integer>>();
    int depth = 1;
    rank[0] = 0;
    while (depth > 0) {
      int block = stack[depth - 1];
      List<Integer> after = successors.get(block);
      int next = -1;
      if (after.size() <= 2) {
        for (int at = 0; at < after.size(); at++) {
          next = rank[after.get(at)] < 0 ? Math.max(next, after.get(at)) : next;
        }
      } else {
        Iterator<Integer> rest =
            waiting.computeIfAbsent(
                block, _ -> after.stream().sorted(Comparator.reverseOrder()).iterator());
        while (next < 0 && rest.hasNext()) {
          int successor = rest.next();
          next = rank[successor] < 0 ? successor : -1;
        }
      }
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
