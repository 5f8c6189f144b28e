package dev.opwright.passes;

/** A walk that can replace nodes: pre-order or post-order. */
public sealed class RewritingWalk<T> extends Walk<T> permits PostWalk {
  RewritingWalk(Tree<T> tree, Order order, boolean reversed) {
    super(tree, order, reversed);
  }

  @Override
  public RewritingWalk<T> reverse() {
    return new RewritingWalk<>(tree, order, !reversed);
  }

  /** Applies the rule once to every node. The result shares all unchanged subtrees. */
  public final T rewrite(T root, Rewrite<T> rule) {
    return new Rewriter<>(tree, rule, order == Order.PRE, reversed).rewrite(root);
  }

  /** {@link #rewrite} as a pass. */
  public final Pass<T, T> rewriting(String name, Rewrite<T> rule) {
    return new Step<>(name) {
      @Override
      T apply(T root) {
        return rewrite(root, rule);
      }
    };
  }
}
