package dev.opwright.passes.dataflow;

import java.util.Map;

/** Look-ups by node that name a stranger when they meet one. */
final class Nodes {
  private Nodes() {}

  static <N, V> V lookUp(Map<N, V> map, N node) {
    V value = map.get(node);
    if (value == null) {
      throw new IllegalArgumentException(node + " is not a node of the graph");
    }
    return value;
  }
}
