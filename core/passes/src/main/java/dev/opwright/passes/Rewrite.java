package dev.opwright.passes;

/** A rule that leaves a node alone or replaces it within the same kind of tree. */
@FunctionalInterface
public interface Rewrite<T> {
  /** The replacement, or the node itself. */
  T rewrite(T node);
}
