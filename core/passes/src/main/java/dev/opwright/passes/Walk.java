package dev.opwright.passes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * An order of visiting a tree's nodes. A walk and a rule make a {@link Pass}.
 *
 * <p>Every walk analyses, {@link #pre} and {@link #post} also rewrite, and only {@link #post}
 * converts. Walks keep no state, and the depth of a tree is bounded by the heap alone.
 */
public sealed class Walk<T> permits RewritingWalk {
  final Tree<T> tree;
  final Order order;
  final boolean reversed;

  Walk(Tree<T> tree, Order order, boolean reversed) {
    this.tree = tree;
    this.order = order;
    this.reversed = reversed;
  }

  /** Each node before its children. A rewrite goes on into the children of the replacement. */
  public static <T> RewritingWalk<T> pre(Tree<T> tree) {
    return new RewritingWalk<>(tree, Order.PRE, false);
  }

  /** Each node after its children. A rewrite sees children that are already rewritten. */
  public static <T> PostWalk<T> post(Tree<T> tree) {
    return new PostWalk<>(tree, false);
  }

  /** Each node just before its last child. */
  public static <T> Walk<T> in(Tree<T> tree) {
    return new Walk<>(tree, Order.IN, false);
  }

  /** The root, then its children, then theirs. */
  public static <T> Walk<T> level(Tree<T> tree) {
    return new Walk<>(tree, Order.LEVEL, false);
  }

  /** The same walk with children taken in the opposite direction. */
  public Walk<T> reverse() {
    return new Walk<>(tree, order, !reversed);
  }

  /** Shows every node to the rule. */
  public final void visit(T root, Analysis<? super T> rule) {
    order.visit(tree, reversed, root, rule);
  }

  /** All nodes, in this walk's order. */
  public final List<T> nodes(T root) {
    List<T> nodes = new ArrayList<>();
    visit(
        root,
        new Analysis<T>() {
          @Override
          public void visit(T node) {
            nodes.add(node);
          }
        });
    return nodes;
  }

  /** A pass that shows every node to the rule and hands the tree on. */
  public final Pass<T, T> analysing(String name, Analysis<? super T> rule) {
    return new Step<>(name) {
      @Override
      T apply(T root) {
        visit(root, rule);
        return root;
      }
    };
  }

  /** A pass that gathers facts about every node in a container, which is new for each run. */
  public final <R> Pass<T, R> collecting(
      String name, Supplier<? extends R> empty, BiConsumer<? super R, ? super T> rule) {
    return new Step<>(name) {
      @Override
      R apply(T root) {
        R facts = empty.get();
        for (T node : nodes(root)) {
          rule.accept(facts, node);
        }
        return facts;
      }
    };
  }
}
