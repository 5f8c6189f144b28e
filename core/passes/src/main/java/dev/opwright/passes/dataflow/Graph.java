package dev.opwright.passes.dataflow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A directed graph. Nodes are told apart by {@code equals}, so it should be cheap. */
public interface Graph<N> {
  /** Every node, once. */
  Collection<N> nodes();

  /** The nodes with an edge to this one. */
  Collection<N> predecessors(N node);

  /** The nodes to which this one has an edge. */
  Collection<N> successors(N node);

  /**
   * The nodes that some roots reach, each after its successors but for those that close a cycle.
   * Depth is bounded by the heap.
   */
  static <N> List<N> postorder(
      Collection<? extends N> roots,
      Function<? super N, ? extends Collection<? extends N>> successors) {
    List<N> order = new ArrayList<>();
    Set<N> seen = new HashSet<>();
    Deque<N> path = new ArrayDeque<>();
    Deque<Iterator<? extends N>> untried = new ArrayDeque<>();
    untried.push(roots.iterator());
    while (untried.element().hasNext() || !path.isEmpty()) {
      if (!untried.element().hasNext()) {
        untried.pop();
        order.add(path.pop());
      } else if (untried.element().next() instanceof N next && seen.add(next)) {
        path.push(next);
        untried.push(successors.apply(next).iterator());
      }
    }
    return order;
  }

  /** The graph with these successors; predecessors are derived. */
  static <N> Graph<N> of(
      Collection<? extends N> nodes,
      Function<? super N, ? extends Collection<? extends N>> successors) {
    Map<N, List<N>> before = new LinkedHashMap<>();
    Map<N, List<N>> after = new LinkedHashMap<>();
    for (N node : nodes) {
      before.put(node, new ArrayList<>());
      after.put(node, List.copyOf(successors.apply(node)));
    }
    for (N node : after.keySet()) {
      for (N successor : Nodes.lookUp(after, node)) {
        Nodes.lookUp(before, successor).add(node);
      }
    }
    return new Graph<>() {
      @Override
      public Collection<N> nodes() {
        return Collections.unmodifiableSet(after.keySet());
      }

      @Override
      public Collection<N> predecessors(N node) {
        return Collections.unmodifiableList(Nodes.lookUp(before, node));
      }

      @Override
      public Collection<N> successors(N node) {
        return Nodes.lookUp(after, node);
      }
    };
  }
}
