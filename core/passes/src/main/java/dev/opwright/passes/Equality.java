package dev.opwright.passes;

import java.util.ArrayList;
import java.util.List;

/** Structural equality without recursion. Shared subtrees cost nothing. */
final class Equality {
  private Equality() {}

  static <T> boolean holds(Tree<T> tree, T left, T right) {
    if (left == right) {
      return true;
    }
    // Shapes first, top down: that settles most differences without any node's own equals.
    List<T> lefts = new ArrayList<>(List.of(left));
    List<T> rights = new ArrayList<>(List.of(right));
    for (int pair = 0; pair < lefts.size(); pair++) {
      List<? extends T> ours = tree.children(lefts.get(pair));
      List<? extends T> theirs = tree.children(rights.get(pair));
      if (lefts.get(pair).getClass() != rights.get(pair).getClass()
          || ours.size() != theirs.size()) {
        return false;
      }
      for (int i = 0; i < ours.size(); i++) {
        if (ours.get(i) != theirs.get(i)) {
          lefts.add(ours.get(i));
          rights.add(theirs.get(i));
        }
      }
    }
    // Then contents, bottom up. Once two nodes hold the very same children, equals stops at them;
    // and as those children are known to be equal, no constructor's check can object to the swap.
    for (int pair = lefts.size() - 1; pair >= 0; pair--) {
      T theirs = rights.get(pair);
      List<T> children = List.copyOf(tree.children(theirs));
      T ours = children.isEmpty() ? lefts.get(pair) : tree.withChildren(lefts.get(pair), children);
      if (!ours.equals(theirs)) {
        return false;
      }
    }
    return true;
  }
}
