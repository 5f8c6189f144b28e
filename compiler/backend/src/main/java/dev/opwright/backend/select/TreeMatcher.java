package dev.opwright.backend.select;

import dev.opwright.backend.code.Binding;
import dev.opwright.backend.code.Rewrites;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Routes;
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
import java.util.stream.Stream;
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

  /** More than a shorter encoding gains, since overwriting an input may call for a move. */
  private static final int TIE_COST = 3;

  private static final int NO_WAY = -1;

  private final Target target;
  private final @Nullable Routes routes;
  private final long general;
  private final int moveCost;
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

  /** With {@code routes}, a pattern only stands for all that have its shape. */
  TreeMatcher(Target target, @Nullable Routes routes) {
    this.target = target;
    this.routes = routes;
    this.general = target.allocatable() | target.floats();
    this.moveCost = target.unitCost() + 2;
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
        || routes != null
        || Abi.holds(general, register)
        || cover instanceof Cover.Held) {
      return cover;
    }
    Cover direct = matches(target.computing(tree.op()), tree, DEPTH, register);
    for (Node rival : tree.arity() == 0 ? List.<Node>of() : rewrites.rivals(tree)) {
      direct = Cover.best(direct, matches(target.computing(rival.op()), rival, 1, register));
    }
    return direct != null && (cover == null || direct.cost() <= cover.cost() + moveCost)
        ? direct
        : cover;
  }

  /** One instruction that copies a register. */
  @Nullable Applied move(int to, int from) {
    Node copy = Node.of(Op.COPY, Node.register(from));
    prepare(copy, Facts.NONE);
    mayMove = false;
    Applied best = null;
    for (Node tree : Stream.concat(Stream.of(copy), rewrites.substitutes(copy).stream()).toList()) {
      for (Pattern pattern : target.computing(tree.op())) {
        Applied cover =
            pattern.results().size() == 1 ? matches(List.of(pattern), tree, 0, to) : null;
        // A move may come between an instruction and what reads its flags.
        if (cover != null
            && Arrays.stream(cover.inputs()).allMatch(Cover.Held.class::isInstance)
            && (best == null
                || cover.cost() + Long.signum(pattern.clobbers())
                    < best.cost() + Long.signum(best.pattern().clobbers()))) {
          best = cover;
        }
      }
    }
    mayMove = true;
    return best;
  }

  /** One instruction that puts the value of an operation on real registers into a real register. */
  @Nullable Applied alone(int to, Node tree) {
    prepare(tree, Facts.NONE);
    mayMove = false;
    Applied found = matches(target.computing(tree.op()), tree, 0, to);
    mayMove = true;
    return found;
  }

  @Nullable Test test(Node comparison, Facts known) {
    prepare(comparison, known);
    return test(comparison, DEPTH);
  }

  /** Covers a chain of two links that both give a word, on general registers. */
  @Nullable List<Applied> chain(Node first, Node second, Facts known) {
    prepare(first, known);
    coverOperands(second);
    List<Applied> best = null;
    for (Pattern pattern : target.links(first.op())) {
      int carry = pattern.flags().carryOut();
      if (carry != Flags.NONE
          && pattern.flags().carryIn() == Flags.NONE
          && pattern.words() == 1
          && matches(List.of(pattern), first, DEPTH, Abi.NONE) instanceof Applied low
          && matches(
                  target.links(second.op()).stream()
                      .filter(it -> it.flags().carryIn() == carry && it.words() == 1)
                      .toList(),
                  second,
                  DEPTH,
                  Abi.NONE)
              instanceof Applied high
          && (best == null
              || low.cost() + high.cost() < best.getFirst().cost() + best.getLast().cost())) {
        best = List.of(low, high);
      }
    }
    return best;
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
        if (operand.op() != Op.PAIR && operand.op() != Op.ADD_WIDE) {
          value(operand, DEPTH);
        }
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

  private static boolean hasAddress(Node node) {
    return node.op().loads()
        || node.op() == Op.STORE
        || node.op() == Op.JUMP
        || node.op() == Op.CALL;
  }

  private @Nullable Cover search(Node node, int depth) {
    Cover best =
        routes != null && hasAddress(node) ? access(node, routes, depth) : direct(node, depth);
    for (Node rival : routes != null && hasAddress(node) ? List.<Node>of() : rivals(node)) {
      best = Cover.best(best, direct(rival, depth - 1));
    }
    if (best != null
        || depth <= 0
        || hasAddress(node) && (!node.op().loads() || target.bits() == 8)) {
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

  /** An access whose addressing mode is left open: only the words of its address are covered. */
  private @Nullable Applied access(Node node, Routes known, int depth) {
    for (boolean keepsOffset : new boolean[] {true, false}) {
      var leaves = new ArrayList<Node>();
      Node shape =
          node.with(
              shapeOf(node.left(), keepsOffset, leaves),
              node.arity() == 2 ? leafOf(node.right(), leaves) : null);
      Cover[] inputs =
          leaves.stream()
              .map(it -> value(it, depth))
              .filter(Objects::nonNull)
              .toArray(Cover[]::new);
      Node sample =
          shape.mapLeaves(
              it ->
                  it.op() != Op.INPUT
                      ? it
                      : leaves.get(it.number()).isLiteral()
                          ? leaves.get(it.number())
                          : Node.register(it.number()));
      Node address = sample.left();
      Node plain =
          address.op() == Op.ADD_WIDE && address.right().isLiteral()
              ? address.left()
              : address.op() == Op.REGISTER ? Node.of(Op.ADD, address, 0) : address;
      for (Pattern pattern :
          inputs.length < leaves.size() ? List.<Pattern>of() : target.computing(node.op())) {
        if (known.isUsable(pattern)
            && Stream.of(address, plain)
                .map(it -> sample.with(it, sample.arity() == 2 ? sample.right() : null))
                .anyMatch(
                    it ->
                        Binding.of(pattern, it, _ -> false) instanceof Binding binding
                            && Stream.of(binding.inputs)
                                .allMatch(leaf -> leaf == null || leaf.arity() == 0))) {
          return new Applied(
              Pattern.shaped(shape),
              new Node[0],
              inputs,
              target.cost(pattern) + Stream.of(inputs).mapToInt(Cover::cost).sum());
        }
      }
    }
    return null;
  }

  private Node shapeOf(Node address, boolean keepsOffset, List<Node> leaves) {
    if (address.op() == Op.PAIR) {
      return address.with(leafOf(address.left(), leaves), leafOf(address.right(), leaves));
    } else if (address.op() == Op.ADD_WIDE
        || keepsOffset && address.hasConstant(Op.ADD) && !isComputed.test(address)) {
      return address.with(
          shapeOf(address.left(), false, leaves), shapeOf(address.right(), false, leaves));
    }
    return address.isLiteral() && (keepsOffset || target.bits() == 8 || address.isConstant())
        ? address
        : leafOf(address, leaves);
  }

  private static Node leafOf(Node word, List<Node> leaves) {
    leaves.add(word);
    return Node.leaf(Op.INPUT, leaves.size() - 1L);
  }

  private List<Node> rivals(Node node) {
    if (!hasAddress(node)) {
      return node.op() == Op.SHL && isComputed.test(node.left())
          ? List.of()
          : rewrites.rivals(node);
    }
    Node address = node.left();
    Node stored = node.arity() == 2 ? node.right() : null;
    var found = new ArrayList<Node>(2);
    for (Node other :
        isComputed.test(address)
            ? List.of(Node.of(Op.ADD, address, 0))
            : pieces.addresses(address, isComputed.negate())) {
      found.add(node.with(other, stored));
    }
    return found;
  }

  private @Nullable Applied direct(Node node, int depth) {
    return depth < -1 ? null : matches(target.computing(node.op()), node, depth, Abi.NONE);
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
      if (matches(target.branching(root.op()), root, depth, Abi.NONE) instanceof Applied branch) {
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
    // A load from a pool takes as long as two quick instructions.
    boolean isDear =
        node.isConstant()
            && literalDepth == 1
            && best != null
            && best.cost() > 2 * target.unitCost()
            && routes == null;
    for (Node tree :
        best == null || isDear
            ? pieces.of(
                node, it -> atOnce(it) instanceof Applied one && one.cost() < 2 * target.unitCost())
            : List.<Node>of()) {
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
    for (Node tree : routes == null ? pieces.fromZero(literal) : List.<Node>of()) {
      best = Cover.best(best, direct(tree, 0));
    }
    best = Cover.best(best, direct(literal, 0));
    mayMove = before;
    return best;
  }

  /** The cheapest of some patterns; with {@code into}, of those whose result can go there. */
  private @Nullable Applied matches(List<Pattern> patterns, Node node, int depth, int into) {
    Applied best = null;
    for (Pattern pattern : patterns) {
      if ((best == null || target.cost(pattern) < best.cost())
          && pattern.words() <= 1
          && (into != Abi.NONE || node.op() != Op.COPY || !isOfFloats(pattern))
          && (into == Abi.NONE
              || pattern.words() == 1 && Abi.holds(pattern.results().getFirst().registers(), into))
          && Binding.of(pattern, node, isComputed) instanceof Binding binding) {
        best =
            Cover.best(
                best,
                routes != null
                    ? shaped(pattern, binding, routes, depth)
                    : applied(pattern, binding, depth, into));
      }
    }
    return best;
  }

  private boolean isOfFloats(Pattern copy) {
    return target.bankOf(copy.results().getFirst()) == target.floats();
  }

  private @Nullable Applied shaped(Pattern pattern, Binding binding, Routes known, int depth) {
    int cost = known.usualCost(pattern);
    if (cost >= Routes.FAR || known.loadsOperand(pattern)) {
      return null;
    }
    var inputs = new Cover[binding.inputs.length];
    for (int index = 0; index < inputs.length; index++) {
      if (!(value(Objects.requireNonNullElse(binding.inputs[index], Node.constant(0)), depth)
          instanceof Cover input)) {
        return null;
      }
      inputs[index] = input;
      cost += input instanceof Cover.Literal ? 1 : input.cost();
    }
    return new Applied(pattern, binding.immediates, inputs, cost);
  }

  private @Nullable Applied applied(Pattern pattern, Binding binding, int depth, int into) {
    var inputs = new Cover[binding.inputs.length];
    int cost = target.cost(pattern);
    int tied = 0;
    for (int index = 0; index < pattern.results().size(); index++) {
      Port result = pattern.results().get(index);
      boolean isGiven = index == 0 && into != Abi.NONE;
      if (result.part() > 0 || !isGiven && (result.registers() & general) == 0) {
        return null;
      }
      cost +=
          (isGiven ? 0 : penalty(result))
              + (index < pattern.words() || pattern.words() == 0 && pattern.stride() == null
                  ? 0
                  : moveCost);
      tied |= pattern.tied(index) < 0 ? 0 : 1 << pattern.tied(index);
    }
    int zero = target.abi().zero();
    for (int index = 0; index < inputs.length; index++) {
      // An operand that the tree does not mention may be any register.
      Node node = Objects.requireNonNullElse(binding.inputs[index], Node.constant(0));
      Port port = pattern.inputs().get(index);
      boolean isTied = (tied >> index & 1) != 0;
      Cover input =
          node.is(0) && !isTied && Abi.holds(port.registers(), zero)
              ? new Cover.Held(zero)
              : value(node, depth);
      if (input == null || port.part() > 0) {
        return null;
      }
      int held = input instanceof Cover.Held(int register) ? register : Abi.LIMIT;
      boolean inPlace = Abi.holds(port.registers(), held) && (!isTied || into == held);
      if (!inPlace && (!mayMove || (port.registers() & general) == 0)) {
        return null;
      }
      boolean copied = !inPlace && (held < Abi.LIMIT || isTied && facts.isShared(node));
      cost += input.cost() + (copied ? moveCost : inPlace ? 0 : isTied ? TIE_COST : penalty(port));
      inputs[index] = input;
    }
    return new Applied(pattern, binding.immediates, inputs, cost);
  }

  /** The fewer registers an operand takes, the likelier it needs a move. */
  private int penalty(Port port) {
    long bank = target.bankOf(port);
    return moveCost * Long.bitCount(bank & ~port.registers()) / Long.bitCount(bank);
  }
}
