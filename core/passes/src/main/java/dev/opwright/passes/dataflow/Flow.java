package dev.opwright.passes.dataflow;

import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A graph with numbered nodes, and edges turned the way that states flow. */
final class Flow<N> {
  private final List<N> nodes;
  private final Map<N, Integer> numbers;
  private final int[][] sources;
  private final int[][] targets;

  Flow(Graph<N> graph, boolean forward) {
    nodes = List.copyOf(graph.nodes());
    numbers = HashMap.newHashMap(nodes.size());
    for (int i = 0; i < nodes.size(); i++) {
      numbers.put(nodes.get(i), i);
    }
    int[][] predecessors = new int[nodes.size()][];
    int[][] successors = new int[nodes.size()][];
    for (int i = 0; i < nodes.size(); i++) {
      predecessors[i] = numbered(graph.predecessors(nodes.get(i)));
      successors[i] = numbered(graph.successors(nodes.get(i)));
    }
    sources = forward ? predecessors : successors;
    targets = forward ? successors : predecessors;
  }

  N node(int number) {
    return nodes.get(number);
  }

  int[] sources(int node) {
    return sources[node];
  }

  int[] targets(int node) {
    return targets[node];
  }

  BitSet withoutSources() {
    BitSet found = new BitSet();
    for (int node = 0; node < sources.length; node++) {
      found.set(node, sources[node].length == 0);
    }
    return found;
  }

  BitSet numbers(Collection<N> some) {
    BitSet found = new BitSet();
    for (int number : numbered(some)) {
      found.set(number);
    }
    return found;
  }

  <S> Map<N, S> byNode(List<S> states) {
    Map<N, S> map = LinkedHashMap.newLinkedHashMap(nodes.size());
    for (int i = 0; i < nodes.size(); i++) {
      map.put(nodes.get(i), states.get(i));
    }
    return Collections.unmodifiableMap(map);
  }

  /** All nodes, from a depth-first search that starts at the entries and then takes the rest. */
  int[] reversePostorder(BitSet entries) {
    int count = nodes.size();
    int[] order = new int[count];
    int unplaced = count;
    int[] path = new int[count];
    int[] edgesTaken = new int[count];
    boolean[] seen = new boolean[count];
    for (int turn = 0; turn < 2 * count; turn++) {
      int root = turn % count;
      if (seen[root] || (turn < count && !entries.get(root))) {
        continue;
      }
      seen[root] = true;
      path[0] = root;
      for (int depth = 0; depth >= 0; ) {
        int node = path[depth];
        if (edgesTaken[node] == targets[node].length) {
          order[--unplaced] = node;
          depth--;
          continue;
        }
        int target = targets[node][edgesTaken[node]++];
        if (!seen[target]) {
          seen[target] = true;
          path[++depth] = target;
        }
      }
    }
    return order;
  }

  private int[] numbered(Collection<N> some) {
    int[] found = new int[some.size()];
    int count = 0;
    for (N node : some) {
      found[count++] = Nodes.lookUp(numbers, node);
    }
    return found;
  }
}
