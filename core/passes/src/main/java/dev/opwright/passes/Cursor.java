package dev.opwright.passes;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place among one node's children: what a recursive walk would keep in its stack frame. */
final class Cursor<T> {
  final T node;
  final List<? extends T> children;
  private final boolean reversed;
  private int taken;
  private @Nullable List<T> replaced;

  Cursor(Tree<T> tree, T node, boolean reversed) {
    this(node, tree.children(node), reversed);
  }

  Cursor(T node, List<? extends T> children, boolean reversed) {
    this.node = node;
    this.children = children;
    this.reversed = reversed;
  }

  int remaining() {
    return children.size() - taken;
  }

  T next() {
    taken++;
    return children.get(latest());
  }

  /** Records what became of the child that {@link #next} gave last. */
  void replaceLatest(T child) {
    if (child != children.get(latest())) {
      if (replaced == null) {
        replaced = new ArrayList<>(children);
      }
      replaced.set(latest(), child);
    }
  }

  /** The node with its replaced children; the same node if there are none. */
  T rebuild(Tree<T> tree) {
    return replaced == null ? node : tree.withChildren(node, List.copyOf(replaced));
  }

  private int latest() {
    return reversed ? children.size() - taken : taken - 1;
  }
}
