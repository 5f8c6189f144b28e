package dev.opwright.passes;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Rewrites by recursion near the root, which is fastest, and by a loop further down. */
final class Rewriter<T> {
  /** Deep enough for nearly every real tree, and only a few kilobytes of stack. */
  private static final int RECURSION_LIMIT = 64;

  private final Tree<T> tree;
  private final Rewrite<T> rule;
  private final boolean topDown;
  private final boolean reversed;

  Rewriter(Tree<T> tree, Rewrite<T> rule, boolean topDown, boolean reversed) {
    this.tree = tree;
    this.rule = rule;
    this.topDown = topDown;
    this.reversed = reversed;
  }

  T rewrite(T root) {
    return recurse(root, 0);
  }

  private T recurse(T original, int depth) {
    if (depth == RECURSION_LIMIT) {
      return loop(original);
    }
    T node = enter(original);
    List<? extends T> children = tree.children(node);
    int count = children.size();
    List<T> replaced = null;
    for (int taken = 0; taken < count; taken++) {
      int index = reversed ? count - 1 - taken : taken;
      T child = children.get(index);
      T result = recurse(child, depth + 1);
      if (result != child) {
        if (replaced == null) {
          replaced = new ArrayList<>(children);
        }
        replaced.set(index, result);
      }
    }
    return leave(replaced == null ? node : tree.withChildren(node, List.copyOf(replaced)));
  }

  private T loop(T root) {
    ArrayDeque<Cursor<T>> parents = new ArrayDeque<>();
    Cursor<T> cursor = new Cursor<>(tree, enter(root), reversed);
    while (true) {
      if (cursor.remaining() > 0) {
        parents.push(cursor);
        cursor = new Cursor<>(tree, enter(cursor.next()), reversed);
        continue;
      }
      T result = leave(cursor.rebuild(tree));
      if (parents.isEmpty()) {
        return result;
      }
      cursor = parents.pop();
      cursor.replaceLatest(result);
    }
  }

  private T enter(T node) {
    return topDown ? rule.rewrite(node) : node;
  }

  private T leave(T node) {
    return topDown ? node : rule.rewrite(node);
  }
}
