package dev.opwright.passes.dataflow;

import java.util.Map;

/**
 * The answer to a dataflow problem. "In" and "out" follow the graph's edges in both directions of
 * solving: for liveness, the in-state is what is live on entry to the node.
 *
 * @param iterations how often the transfer function was applied
 */
public record Solution<N, S>(Map<N, S> inStates, Map<N, S> outStates, long iterations) {
  /** The state before the node. */
  public S in(N node) {
    return Nodes.lookUp(inStates, node);
  }

  /** The state after the node. */
  public S out(N node) {
    return Nodes.lookUp(outStates, node);
  }
}
