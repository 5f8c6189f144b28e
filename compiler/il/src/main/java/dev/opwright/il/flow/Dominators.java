package dev.opwright.il.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The dominator tree, by Cooper, Harvey and Kennedy's iteration. */
public final class Dominators {
  private final ControlFlow flow;
  private final int[] parent;
  private final int[] entered;
  private final int[] subtreeSize;

  public Dominators(ControlFlow flow) {
    this.flow = flow;
    parent = new int[flow.size()];
    entered = new int[flow.size()];
    subtreeSize = new int[flow.size()];
    Arrays.fill(parent, -1);
    parent[0] = 0;
    List<Integer> others = flow.nodes().subList(1, flow.nodes().size());
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int block : others) {
        int common = -1;
        // Latest first: the arms of a long chain of tests then cost one walk in all.
        for (int before : flow.predecessors(block).reversed()) {
          if (parent[before] >= 0) {
            common = common < 0 ? before : meet(common, before);
          }
        }
        changed |= parent[block] != common;
        parent[block] = common;
      }
    }
    number(others);
  }

  private int meet(int first, int second) {
    int a = first;
    int b = second;
    while (a != b) {
      if (flow.rank(a) > flow.rank(b)) {
        a = parent[a];
      } else {
        b = parent[b];
      }
    }
    return a;
  }

  private void number(List<Integer> others) {
    for (int block : others.reversed()) {
      subtreeSize[parent[block]] += ++subtreeSize[block];
    }
    subtreeSize[0]++;
    int[] taken = new int[parent.length];
    for (int block : others) {
      entered[block] = entered[parent[block]] + 1 + taken[parent[block]];
      taken[parent[block]] += subtreeSize[block];
    }
  }

  /** The nearest other block on every path to this one; for the entry, itself. */
  public int immediate(int block) {
    return parent[block];
  }

  /** Whether every path to the second of two reachable blocks passes the first. */
  public boolean dominates(int above, int below) {
    return entered[above] <= entered[below] && entered[below] < entered[above] + subtreeSize[above];
  }

  /** The blocks in a preorder of the tree, siblings in reverse postorder. */
  public int[] preorder() {
    int[] order = new int[flow.nodes().size()];
    for (int block : flow.nodes()) {
      order[entered[block]] = block;
    }
    return order;
  }

  /** For each block, the joins at which its dominance ends. */
  public List<List<Integer>> frontiers() {
    var frontiers = new ArrayList<List<Integer>>();
    for (int block = 0; block < parent.length; block++) {
      frontiers.add(new ArrayList<>());
    }
    for (int join : flow.nodes()) {
      for (int before : flow.predecessors(join)) {
        for (int block = before; block != parent[join]; block = parent[block]) {
          List<Integer> frontier = frontiers.get(block);
          if (!frontier.isEmpty() && frontier.getLast() == join) {
            break;
          }
          frontier.add(join);
        }
      }
    }
    return frontiers;
  }
}
