package dev.opwright.passes;

import java.util.ArrayDeque;
import java.util.List;

/** The four orders, as loops. */
enum Order {
  PRE,
  POST,
  IN,
  LEVEL;

  <T> void visit(Tree<T> tree, boolean reversed, T root, Analysis<? super T> rule) {
    if (this == LEVEL) {
      breadthFirst(tree, reversed, root, rule);
      return;
    }
    ArrayDeque<Cursor<T>> path = new ArrayDeque<>();
    path.push(new Cursor<>(tree, root, reversed));
    while (!path.isEmpty()) {
      Cursor<T> cursor = path.element();
      if (cursor.remaining() == childrenAfterNode(cursor.children.size())) {
        rule.visit(cursor.node);
      }
      if (cursor.remaining() > 0) {
        path.push(new Cursor<>(tree, cursor.next(), reversed));
      } else {
        path.pop();
      }
    }
  }

  /** All that sets the depth-first orders apart. */
  private int childrenAfterNode(int children) {
    return this == PRE ? children : this == IN ? Math.min(1, children) : 0;
  }

  private static <T> void breadthFirst(
      Tree<T> tree, boolean reversed, T root, Analysis<? super T> rule) {
    ArrayDeque<T> queue = new ArrayDeque<>();
    queue.add(root);
    while (!queue.isEmpty()) {
      T node = queue.remove();
      rule.visit(node);
      List<? extends T> children = tree.children(node);
      for (T child : reversed ? children.reversed() : children) {
        queue.add(child);
      }
    }
  }
}
