package dev.opwright.passes;

import java.util.List;

/**
 * A node that supplies its children directly; see {@link Tree#ofNodes}. A leaf overrides nothing.
 *
 * @param <T> the type common to all nodes
 */
public interface Node<T extends Node<T>> {
  /** The children, left to right. */
  default List<? extends T> children() {
    return List.of();
  }

  /** A copy with other children, as many as this node has. Never called on a leaf. */
  default T withChildren(List<T> children) {
    throw new UnsupportedOperationException(
        getClass().getName() + " has children, so it must override withChildren");
  }
}
