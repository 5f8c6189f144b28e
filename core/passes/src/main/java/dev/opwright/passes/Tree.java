package dev.opwright.passes;

import java.util.List;

/**
 * The shape of one kind of immutable tree: how to take a node apart and put it together again.
 *
 * <p>{@link #ofRecords} needs no code from the nodes. {@link #ofNodes}, or an implementation of
 * this interface, uses no reflection.
 *
 * @param <T> the type common to all nodes
 */
public interface Tree<T> {
  /** The node's children, left to right, in a list with fast random access. */
  List<? extends T> children(T node);

  /** A copy of the node with other children, as many as it had. The list is immutable. */
  T withChildren(T node, List<T> children);

  /** One line that describes the node without its children. */
  default String label(T node) {
    return children(node).isEmpty() ? node.toString() : node.getClass().getSimpleName();
  }

  /** Whether two trees are equal. Unlike a record's own {@code equals}, this does not recurse. */
  default boolean equal(T left, T right) {
    return Equality.holds(this, left, right);
  }

  /**
   * The tree whose nodes are records of the given type. A node's children are the values of that
   * type in its components, also inside lists, sets, map values, optionals and other records.
   */
  static <T> Tree<T> ofRecords(Class<T> nodeType) {
    return new RecordTree<>(nodeType);
  }

  /** The tree whose nodes supply their own children. */
  static <T extends Node<T>> Tree<T> ofNodes() {
    return new Tree<>() {
      @Override
      public List<? extends T> children(T node) {
        return node.children();
      }

      @Override
      public T withChildren(T node, List<T> children) {
        return node.withChildren(children);
      }
    };
  }
}
