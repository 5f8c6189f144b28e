package dev.opwright.passes;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The post-order walk: the only one that has a node's children ready before the node. */
public final class PostWalk<T> extends RewritingWalk<T> {
  PostWalk(Tree<T> tree, boolean reversed) {
    super(tree, Order.POST, reversed);
  }

  @Override
  public PostWalk<T> reverse() {
    return new PostWalk<>(tree, !reversed);
  }

  /** What the root becomes. The rule gets children left to right, also in a reverse walk. */
  public <R> R convert(T root, Conversion<? super T, R> rule) {
    // As in a stack machine, a node's operands are the latest results.
    List<R> results = new ArrayList<>();
    ArrayDeque<Cursor<T>> path = new ArrayDeque<>();
    path.push(new Cursor<>(tree, root, reversed));
    while (!path.isEmpty()) {
      Cursor<T> cursor = path.element();
      if (cursor.remaining() > 0) {
        path.push(new Cursor<>(tree, cursor.next(), reversed));
        continue;
      }
      path.pop();
      List<R> operands = results.subList(results.size() - cursor.children.size(), results.size());
      List<R> children = List.copyOf(reversed ? operands.reversed() : operands);
      operands.clear();
      results.add(rule.convert(cursor.node, children));
    }
    return results.getFirst();
  }

  /** {@link #convert} as a pass. */
  public <R> Pass<T, R> converting(String name, Conversion<? super T, R> rule) {
    return new Step<>(name) {
      @Override
      R apply(T root) {
        return convert(root, rule);
      }
    };
  }
}
