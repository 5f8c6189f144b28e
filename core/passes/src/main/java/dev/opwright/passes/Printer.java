package dev.opwright.passes;

import java.util.ArrayDeque;
import java.util.function.Function;

/** Pretty-prints trees, in time and space proportional to the number of nodes. */
public final class Printer<T> {
  /** Deeper lines state their depth, since indenting them would make the text quadratic. */
  private static final int DEEPEST_INDENT = 40;

  private final Tree<T> tree;
  private final Function<? super T, String> label;

  private Printer(Tree<T> tree, Function<? super T, String> label) {
    this.tree = tree;
    this.label = label;
  }

  /** A printer that uses {@link Tree#label}. */
  public static <T> Printer<T> of(Tree<T> tree) {
    return new Printer<>(tree, tree::label);
  }

  /** A printer with labels of your own. */
  public static <T> Printer<T> of(Tree<T> tree, Function<? super T, String> label) {
    return new Printer<>(tree, label);
  }

  /** One node a line, with children indented under their parent. */
  public String outline(T root) {
    StringBuilder text = new StringBuilder(label.apply(root)).append('\n');
    ArrayDeque<Cursor<T>> path = new ArrayDeque<>();
    path.push(new Cursor<>(tree, root, false));
    while (!path.isEmpty()) {
      if (path.element().remaining() == 0) {
        path.pop();
        continue;
      }
      T node = path.element().next();
      text.repeat("  ", Math.min(path.size(), DEEPEST_INDENT));
      if (path.size() > DEEPEST_INDENT) {
        text.append('[').append(path.size()).append("] ");
      }
      text.append(label.apply(node)).append('\n');
      path.push(new Cursor<>(tree, node, false));
    }
    return text.toString();
  }

  /** The whole tree on one line, as in {@code A(B, C(D))}. */
  public String inline(T root) {
    StringBuilder text = new StringBuilder(label.apply(root));
    ArrayDeque<Cursor<T>> path = new ArrayDeque<>();
    path.push(new Cursor<>(tree, root, false));
    while (!path.isEmpty()) {
      Cursor<T> cursor = path.element();
      if (cursor.remaining() == 0) {
        text.append(path.pop().children.isEmpty() ? "" : ")");
        continue;
      }
      text.append(cursor.remaining() == cursor.children.size() ? "(" : ", ");
      T node = cursor.next();
      text.append(label.apply(node));
      path.push(new Cursor<>(tree, node, false));
    }
    return text.toString();
  }
}
