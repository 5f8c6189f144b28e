package dev.opwright.passes.dataflow;

/** What one node does to a state. It must be monotone, and must not change its argument. */
@FunctionalInterface
public interface Transfer<N, S> {
  /** The out-state from the in-state; in a backward problem, the in-state from the out-state. */
  S apply(N node, S state);
}
