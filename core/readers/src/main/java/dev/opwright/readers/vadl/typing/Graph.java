package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.macros.Budget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the values that formulas share. A formula's locals are numbers of this graph's nodes, each
 * of which uses only earlier ones. No tree is larger than a few dozen operations, so what is used
 * twice never costs twice.
 */
public final class Graph implements Wide.Bounder {
  /** What a local stands for. */
  public sealed interface Node {
    List<Expr> inputs();
  }

  public record Computation(Expr formula) implements Node {
    @Override
    public List<Expr> inputs() {
      return List.of(formula);
    }
  }

  /** State as it is before the instruction. Memory is read only if the {@code guard} holds. */
  public record Reading(Store.Part part, Expr guard) implements Node {
    @Override
    public List<Expr> inputs() {
      Expr index = part.index();
      return index == null ? List.of(guard) : List.of(guard, index);
    }
  }

  private static final int MAX_TREE = 48;

  /** The most operations of a formula that stands alone. */
  private static final int MAX_FORMULA = 15_000;

  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, Expr.Local> known = new HashMap<>();
  private final Budget budget;
  private Span place;

  Graph(Budget budget, Span place) {
    this.budget = budget;
    this.place = place;
  }

  /** Says where the work is, in case that it grows too large. */
  public void at(Span span) {
    place = span;
  }

  Span place() {
    return place;
  }

  public void spend(long cost) {
    budget.spend(place, cost);
  }

  public Node node(Expr.Local local) {
    return nodes.get(local.id());
  }

  Expr.Local add(Node node, int width) {
    spend(4);
    return known.computeIfAbsent(
        node,
        _ -> {
          nodes.add(node);
          return new Expr.Local(nodes.size() - 1, width);
        });
  }

  /** The same value, as a local if its tree is large. */
  @Override
  public Expr bounded(Expr expr) {
    spend(1);
    return Formulas.size(expr, MAX_TREE) > MAX_TREE
        ? add(new Computation(expr), expr.width())
        : expr;
  }

  /** The locals that some values need, each after those that it uses. */
  public List<Expr.Local> needed(Collection<Expr> roots) {
    var found = new TreeSet<Expr.Local>(Comparator.comparingInt(Expr.Local::id));
    var pending = new ArrayDeque<>(roots);
    while (pending.poll() instanceof Expr expr) {
      if (!(expr instanceof Expr.Local local)) {
        pending.addAll(expr.children());
      } else if (found.add(local)) {
        spend(4);
        pending.addAll(node(local).inputs());
      }
    }
    return List.copyOf(found);
  }

  /** A value's own tree, and those of the nodes that it needs. */
  public List<Expr> trees(Expr root) {
    var trees = new ArrayList<>(List.of(root));
    needed(List.of(root)).forEach(local -> trees.addAll(node(local).inputs()));
    return trees;
  }

  public boolean readsState(Expr root) {
    return needed(List.of(root)).stream().anyMatch(local -> node(local) instanceof Reading);
  }

  public boolean usesAddress(Expr root) {
    return trees(root).stream().anyMatch(Formulas::usesAddress);
  }

  /** Whether it uses this instruction's address, and not just the next one's. */
  public boolean usesOwnAddress(Expr root) {
    return trees(root).stream()
        .anyMatch(
            tree -> Formulas.contains(tree, it -> it instanceof Expr.Address at && !at.next()));
  }

  /** Replaces the fields and addresses of a value that reads no state. */
  public Expr substitute(Expr root, UnaryOperator<Expr> leaves) {
    var done = new HashMap<Expr, Expr>();
    UnaryOperator<Expr> all =
        leaf -> leaf instanceof Expr.Local ? done.getOrDefault(leaf, leaf) : leaves.apply(leaf);
    for (Expr.Local local : needed(List.of(root))) {
      if (node(local) instanceof Computation(Expr formula)) {
        done.put(local, bounded(Formulas.substitute(formula, all)));
      }
    }
    return bounded(Formulas.substitute(root, all));
  }

  /** A value as one tree; null if it reads state or is too large. */
  public @Nullable Expr inline(Expr root) {
    if (readsState(root)) {
      return null;
    }
    List<Stmt.Set> steps = steps(root);
    spend(steps.size() * 50L);
    Expr formula = Formulas.after(List.copyOf(steps), root, MAX_FORMULA);
    // Decoders and encoders have no floats.
    return formula == null || Formulas.contains(formula, Expr.Call.class::isInstance)
        ? null
        : formula;
  }

  /** Evaluates a value that reads no state, given field 0, which is its only one. */
  public LongUnaryOperator evaluator(Expr root) {
    List<Stmt.Set> steps = steps(root);
    LongUnaryOperator evaluator = Formulas.evaluator(steps, root);
    return field -> {
      spend(steps.size() + 1L);
      return evaluator.applyAsLong(field);
    };
  }

  private List<Stmt.Set> steps(Expr root) {
    return needed(List.of(root)).stream()
        .map(local -> new Stmt.Set(local, node(local).inputs().getFirst()))
        .toList();
  }
}
