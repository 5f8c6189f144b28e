package dev.opwright.benchmarks;

import dev.opwright.passes.Node;
import dev.opwright.passes.PostWalk;
import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Folds the constants of a random tree: by a recursive switch, and by a post-order walk. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class RewriteBenchmark {
  sealed interface Expr extends Node<Expr> {}

  record Num(int value) implements Expr {}

  record Var(String name) implements Expr {}

  record Add(Expr left, Expr right) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(left, right);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new Add(children.get(0), children.get(1));
    }
  }

  record Neg(Expr operand) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(operand);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new Neg(children.get(0));
    }
  }

  /** Supplies children by a switch, which the JIT inlines where it cannot inline a virtual call. */
  private static final class Switching implements Tree<Expr> {
    @Override
    public List<Expr> children(Expr node) {
      return switch (node) {
        case Add(Expr left, Expr right) -> List.of(left, right);
        case Neg(Expr operand) -> List.of(operand);
        case Num _, Var _ -> List.of();
      };
    }

    @Override
    public Expr withChildren(Expr node, List<Expr> children) {
      return node.withChildren(children);
    }
  }

  private final PostWalk<Expr> switching = Walk.post(new Switching());
  private final Expr root = grow(new Random(1), 10_000);
  private final PostWalk<Expr> direct = Walk.post(Tree.<Expr>ofNodes());
  private final PostWalk<Expr> reflective = Walk.post(Tree.ofRecords(Expr.class));

  @Benchmark
  public Object recursiveSwitch() {
    return recurse(root);
  }

  @Benchmark
  public Object walkOfNodes() {
    return direct.rewrite(root, RewriteBenchmark::fold);
  }

  @Benchmark
  public Object walkOfSwitch() {
    return switching.rewrite(root, RewriteBenchmark::fold);
  }

  @Benchmark
  public Object walkOfRecords() {
    return reflective.rewrite(root, RewriteBenchmark::fold);
  }

  /** Like the walks, it shares unchanged subtrees. */
  private static Expr recurse(Expr expr) {
    return fold(
        switch (expr) {
          case Num _, Var _ -> expr;
          case Neg(Expr operand) -> {
            Expr folded = recurse(operand);
            yield folded == operand ? expr : new Neg(folded);
          }
          case Add(Expr left, Expr right) -> {
            Expr first = recurse(left);
            Expr second = recurse(right);
            yield first == left && second == right ? expr : new Add(first, second);
          }
        });
  }

  private static Expr fold(Expr expr) {
    return switch (expr) {
      case Add(Num(int a), Num(int b)) -> new Num(a + b);
      case Neg(Num(int a)) -> new Num(-a);
      default -> expr;
    };
  }

  private static Expr grow(Random random, int leaves) {
    if (random.nextInt(5) == 0) {
      return new Neg(grow(random, leaves));
    }
    if (leaves == 1) {
      return random.nextBoolean() ? new Num(random.nextInt(100)) : new Var("x");
    }
    int left = 1 + random.nextInt(leaves - 1);
    return new Add(grow(random, left), grow(random, leaves - left));
  }
}
