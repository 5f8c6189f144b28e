package dev.opwright.passes;

/** A rule that only looks. */
@FunctionalInterface
public interface Analysis<T> {
  /** Called once for each node, in the walk's order. */
  void visit(T node);
}
