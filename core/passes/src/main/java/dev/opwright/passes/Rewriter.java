package dev.opwright.passes;

import java.util.ArrayDeque;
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
    // Most nodes have at most two children, which need no scratch list.
    if (count == 1) {
      T child = children.get(0);
      T result = recurse(child, depth + 1);
      node = result == child ? node : tree.withChildren(node, List.of(result));
    } else if (count == 2 && !reversed) {
      T left = children.get(0);
      T right = children.get(1);
      T first = recurse(left, depth + 1);
      T second = recurse(right, depth + 1);
      node =
          first == left && second == right ? node : tree.withChildren(node, List.of(first, second));
    } else if (count > 0) {
      node = recurseInto(new Cursor<>(node, children, reversed), depth + 1);
    }
    return leave(node);
  }

  private T recurseInto(Cursor<T> cursor, int depth) {
    while (cursor.remaining() > 0) {
      cursor.replaceLatest(recurse(cursor.next(), depth));
    }
    return cursor.rebuild(tree);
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
