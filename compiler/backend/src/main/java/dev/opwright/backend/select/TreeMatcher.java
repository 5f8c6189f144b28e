package dev.opwright.backend.select;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.select.Cover.Test;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest instructions for a tree, among the patterns and the rewrites. */
final class TreeMatcher {
  /** What is known of the nodes of a function. */
  interface Facts {
    Facts NONE =
        new Facts() {
          @Override
          public int registerOf(Node node) {
            return Abi.NONE;
          }

          @Override
          public boolean isShared(Node node) {
            return false;
          }
        };

    /** Where a node has been computed, or {@link Abi#NONE}. */
    int registerOf(Node node);

    /** Whether a value has more than one use. */
    boolean isShared(Node node);
  }

  /** All that decides which substitute is best for a node, or whether there is one. */
  private record Situation(
      boolean branches, Op op, long value, @Nullable Long left, @Nullable Long right, int depth) {}

  /** How many rewrites may follow each other. */
  private static final int DEPTH = 4;

  private static final int MAX_PIECES = 40;

  /** Where no way leads to a literal, the ways of cutting it up are too many to try all. */
  private static final int MAX_ATTEMPTS = 5000;

  private static final int MOVE_COST = 20;

  /** More than a shorter encoding gains, since overwriting an input may call for a move. */
  private static final int TIE_COST = 3;

  private static final int NO_WAY = -1;

  private final Target target;
  private final Rewrites rewrites;
  private final ConstantSplitter pieces;
  private final Map<Node, Optional<Cover>> covers = new IdentityHashMap<>();
  private final Map<Situation, Integer> choices = new HashMap<>();
  private final Map<Object, Cover> literals = new HashMap<>();

  /** Literals that are being built, or could not be while those were. */
  private final Set<Object> blocked = new HashSet<>();

  private final Predicate<Node> isComputed = node -> this.facts.registerOf(node) != Abi.NONE;
  private Facts facts = Facts.NONE;
  private int literalDepth;
  private int attempts;
  private boolean mayMove = true;

  TreeMatcher(Target target) {
    this.target = target;
    this.rewrites = new Rewrites(target.bits());
    this.pieces = new ConstantSplitter(target);
  }

  /** Covers a value, a store, or an indirect jump or call. */
  @Nullable Cover cover(Node tree, Facts known) {
    prepare(tree, known);
    return value(tree, DEPTH);
  }

  /** Covers a value so that it arrives in one register, which may be a special one. */
  @Nullable Cover coverInto(int register, Node tree, Facts known) {
    Cover cover = cover(tree, known);
    if (register >= Abi.LIMIT
        || Abi.holds(target.allocatable(), register)
        || cover instanceof Cover.Held) {
      return cover;
    }
    Cover direct = matches(target.computing(tree.op()), tree, DEPTH, 1L << register);
    for (Node rival : tree.arity() == 0 ? List.<Node>of() : rewrites.rivals(tree)) {
      direct = Cover.best(direct, matches(target.computing(rival.op()), rival, 1, 1L << register));
    }
    return direct != null && (cover == null || direct.cost() <= cover.cost() + MOVE_COST)
        ? direct
        : cover;
  }

  /** One instruction that copies a register. */
  @Nullable Applied move(int to, int from) {
    Node copy = Node.of(Op.COPY, Node.register(from));
    prepare(copy, Facts.NONE);
    mayMove = false;
    Applied best = matches(target.computing(Op.COPY), copy, 0, 1L << to);
    for (Node other : rewrites.substitutes(copy)) {
      Applied cover = matches(target.computing(other.op()), other, 0, 1L << to);
      if (cover != null && Arrays.stream(cover.inputs()).allMatch(Cover.Held.class::isInstance)) {
        best = Cover.best(best, cover);
      }
    }
    mayMove = true;
    return best;
  }

  @Nullable Test test(Node comparison, Facts known) {
    prepare(comparison, known);
    return test(comparison, DEPTH);
  }

  /** The program's own nodes are covered first, so that none is met with rewrites running out. */
  private void prepare(Node tree, Facts known) {
    facts = known;
    covers.clear();
    coverOperands(tree);
  }

  private void coverOperands(Node node) {
    for (int index = 0; index < node.arity(); index++) {
      Node operand = index == 0 ? node.left() : node.right();
      if (operand.arity() > 0 && !isComputed.test(operand) && !covers.containsKey(operand)) {
        coverOperands(operand);
        value(operand, DEPTH);
      }
    }
  }

  private @Nullable Cover value(Node node, int depth) {
    if (node.isLiteral()) {
      return literal(node);
    }
    int register = node.op() == Op.REGISTER ? node.number() : facts.registerOf(node);
    if (register != Abi.NONE) {
      return new Cover.Held(register);
    }
    Optional<Cover> known = covers.get(node);
    if (known == null) {
      known = Optional.ofNullable(search(node, depth));
      covers.put(node, known);
    }
    return known.orElse(null);
  }

  private @Nullable Cover search(Node node, int depth) {
    Cover best = direct(node, depth);
    for (Node rival : rivals(node)) {
      best = Cover.best(best, direct(rival, depth - 1));
    }
    if (best != null || depth <= 0) {
      return best;
    }
    List<Node> substitutes = rewrites.substitutes(node);
    return choose(
        node,
        depth,
        false,
        substitutes.size() + 1,
        index ->
            index < substitutes.size()
                ? value(substitutes.get(index), depth - 1)
                : byBranching(node, depth));
  }

  private List<Node> rivals(Node node) {
    return switch (node.op()) {
      case LOAD, LOAD_SIGNED, JUMP, CALL, STORE -> {
        Node address = node.left();
        Node stored = node.arity() == 2 ? node.right() : null;
        var found = new ArrayList<Node>(2);
        for (Node other :
            isComputed.test(address)
                ? List.of(Node.of(Op.ADD, address, 0))
                : pieces.addresses(address)) {
          found.add(node.with(other, stored));
        }
        yield found;
      }
      default ->
          node.op() == Op.SHL && isComputed.test(node.left()) ? List.of() : rewrites.rivals(node);
    };
  }

  private @Nullable Applied direct(Node node, int depth) {
    return depth < -1
        ? null
        : matches(target.computing(node.op()), node, depth, target.allocatable());
  }

  /** Tries each of some ways once for a situation, and from then on only the best. */
  private <T extends Cover> @Nullable T choose(
      Node node, int depth, boolean branches, int count, IntFunction<@Nullable T> way) {
    Node right = node.arity() == 2 ? node.right() : node.left();
    if (value(node.left(), depth) == null || value(right, depth) == null) {
      return null;
    }
    var situation =
        new Situation(
            branches, node.op(), node.value(), constant(node.left()), constant(right), depth);
    Integer choice = choices.get(situation);
    if (choice != null && choice == NO_WAY) {
      return null;
    }
    T best = choice == null ? null : way.apply(choice);
    if (best != null) {
      return best;
    }
    int bestIndex = NO_WAY;
    for (int index = 0; index < count; index++) {
      T cover = way.apply(index);
      if (Cover.best(best, cover) != best) {
        best = cover;
        bestIndex = index;
      }
    }
    if (best != null || literalDepth == 0) {
      choices.put(situation, bestIndex);
    }
    return best;
  }

  private static @Nullable Long constant(Node node) {
    return node.isConstant() ? node.value() : null;
  }

  private @Nullable Cover byBranching(Node node, int depth) {
    if (node.op().compares()
        && literalDepth == 0
        && test(node, depth) instanceof Test test
        && literal(Node.constant(0)) instanceof Cover zero
        && literal(Node.constant(1)) instanceof Cover one) {
      return new Cover.Chosen(test, zero, one, test.cost() + zero.cost() + one.cost());
    }
    return null;
  }

  private @Nullable Test test(Node comparison, int depth) {
    Test best = branch(comparison, depth);
    for (Node rival : rewrites.byNeighbour(comparison)) {
      best = Cover.best(best, branch(rival, depth));
    }
    if (best != null || depth <= 0) {
      return best;
    }
    List<Node> others = rewrites.tests(comparison);
    return choose(
        comparison, depth, true, others.size(), index -> test(others.get(index), depth - 1));
  }

  private @Nullable Test branch(Node comparison, int depth) {
    Test best = null;
    for (Node tree : List.of(comparison, comparison.negated())) {
      // A fresh root, since the comparison's value may be in a register as well.
      Node root = tree.with(tree.left(), tree.right());
      if (matches(target.branching(root.op()), root, depth, target.allocatable())
          instanceof Applied branch) {
        best = Cover.best(best, new Test(branch, tree != comparison));
      }
    }
    return best;
  }

  private @Nullable Cover literal(Node node) {
    Object key = node.literal();
    Cover known = literals.get(key);
    attempts = literalDepth == 0 ? 0 : attempts;
    if (known != null
        || !mayMove
        || literalDepth > MAX_PIECES
        || attempts > MAX_ATTEMPTS
        || !blocked.add(key)) {
      return known;
    }
    attempts++;
    literalDepth++;
    Cover best = atOnce(node);
    for (Node tree : best == null ? pieces.of(node, it -> atOnce(it) != null) : List.<Node>of()) {
      best = Cover.best(best, value(tree, 2));
    }
    if (--literalDepth == 0) {
      blocked.clear();
    }
    if (best == null) {
      return null;
    }
    var cover = new Cover.Literal(node, best);
    literals.put(key, cover);
    return cover;
  }

  private @Nullable Applied atOnce(Node literal) {
    boolean before = mayMove;
    mayMove = false;
    Applied best = null;
    for (Node tree : pieces.fromZero(literal)) {
      best = Cover.best(best, direct(tree, 0));
    }
    best = Cover.best(best, direct(literal, 0));
    mayMove = before;
    return best;
  }

  /** The cheapest of some patterns whose result, if any, can go to all of some registers. */
  private @Nullable Applied matches(List<Pattern> patterns, Node node, int depth, long results) {
    Applied best = null;
    for (Pattern pattern : patterns) {
      if ((pattern.result() == 0 || (pattern.result() & results) == results)
          && (best == null || pattern.cost() < best.cost())
          && (mayMove || pattern.tied() < 0)
          && Binding.of(pattern, node, isComputed) instanceof Binding binding) {
        best = Cover.best(best, applied(pattern, binding, depth, results));
      }
    }
    return best;
  }

  private @Nullable Applied applied(Pattern pattern, Binding binding, int depth, long results) {
    var inputs = new Cover[binding.inputs.length];
    int cost = pattern.cost();
    int zero = target.abi().zero();
    for (int index = 0; index < inputs.length; index++) {
      // An operand that the tree does not mention may be any register.
      Node node = Objects.requireNonNullElse(binding.inputs[index], Node.constant(0));
      long accepted = pattern.inputs()[index];
      boolean tied = index == pattern.tied();
      Cover input =
          node.is(0) && !tied && Abi.holds(accepted, zero)
              ? new Cover.Held(zero)
              : value(node, depth);
      if (input == null) {
        return null;
      }
      int held = input instanceof Cover.Held(int register) ? register : Abi.LIMIT;
      boolean inPlace = Abi.holds(accepted, held) && (!tied || results == 1L << held);
      if (!inPlace && (!mayMove || (accepted & target.allocatable()) != target.allocatable())) {
        return null;
      }
      boolean copied = !inPlace && (held < Abi.LIMIT || tied && facts.isShared(node));
      cost += input.cost() + (copied ? MOVE_COST : tied && !inPlace ? TIE_COST : 0);
      inputs[index] = input;
    }
    return new Applied(pattern, binding.immediates, inputs, cost);
  }
}
