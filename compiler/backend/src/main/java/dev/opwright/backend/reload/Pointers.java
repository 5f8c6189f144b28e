package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Moves a pair by a constant: from where it is, or from a nearby address that registers hold. */
final class Pointers {
  /** Up to this far, a pair may be stepped one by one. */
  private static final int FEW = 3;

  private static final int[] NO_HOMES = {Abi.NONE, Abi.NONE};

  private final Map<List<Long>, List<Use>> uses = new HashMap<>();
  private final Moment now;
  private final Values values;
  private final Placer placer;
  private final Alternatives alternatives;

  Pointers(Moment now, Placer placer, Alternatives alternatives) {
    this.now = now;
    this.values = now.values;
    this.placer = placer;
    this.alternatives = alternatives;
  }

  /**
   * The states in which scratch locations hold a pair plus a constant.
   *
   * @param byWords whether a chain of two links is tried too
   * @param atOnce whether one addition to the pair itself is
   */
  List<Contents> moved(
      Contents state, int low, int high, long by, int until, boolean byWords, boolean atOnce) {
    int[] wanted = values.plus(low, high, by);
    if (by == 0 || isHeld(state, wanted)) {
      return List.of(state);
    }
    var found = new ArrayList<Contents>();
    Values.Offset own = values.base(low, high);
    found.addAll(atOnce ? add(state, new int[] {low, high}, by, until) : List.of());
    from(state, new int[] {low, high}, by, until, byWords, found);
    for (int value : state.held()) {
      if (values.offset(value) instanceof Values.Offset other
          && other.word() == 0
          && other.low() == own.low()
          && other.high() == own.high()
          && other.by() != own.by()) {
        int[] pair = values.plus(own.low(), own.high(), other.by());
        if (isHeld(state, pair)) {
          found.addAll(add(state, pair, own.by() + by - other.by(), until));
          from(state, pair, own.by() + by - other.by(), until, byWords, found);
        }
      }
    }
    if (found.isEmpty() && byWords && lacksCarry()) {
      found.addAll(byLogic(state, low, high, by));
    }
    return found;
  }

  boolean lacksCarry() {
    return now.routes.target.links(Op.ADD).stream()
        .allMatch(it -> it.flags().carryIn() == Flags.NONE);
  }

  /**
   * For a processor with no carry. Adding up to 127 carries if the top bit goes from set to clear,
   * and subtracting borrows if it goes the other way.
   */
  private List<Contents> byLogic(Contents state, int low, int high, long by) {
    int[] wanted = values.plus(low, high, by);
    long near = Bits.extend(by, 8);
    int before = now.kept.size();
    now.kept.addAll(List.of(low, high, wanted[0]));
    Node old = values.leaf(low);
    Node sum = values.leaf(wanted[0]);
    List<Contents> states = compute(List.of(state), Node.of(Op.ADD, old, near), wanted[0]);
    var trees = new ArrayList<UnaryOperator<Node>>();
    trees.add(_ -> Node.of(Op.XOR, near < 0 ? old : sum, -1));
    trees.add(it -> Node.of(Op.AND, it, near < 0 ? sum : old));
    trees.addAll(Collections.nCopies(7, it -> Node.of(Op.SHR, it, 1)));
    trees.add(it -> Node.of(near < 0 ? Op.SUB : Op.ADD, values.leaf(high), it));
    if (by != near) {
      trees.add(it -> Node.of(Op.ADD, it, Bits.extend(by - near >> 8, 8)));
    }
    int last = wanted[0];
    for (int index = 0; index < trees.size(); index++) {
      int next = index + 1 == trees.size() ? wanted[1] : values.fresh();
      states = compute(states, trees.get(index).apply(values.leaf(last)), next);
      last = next;
    }
    now.kept.subList(before, now.kept.size()).clear();
    return states;
  }

  private List<Contents> compute(List<Contents> states, Node tree, int result) {
    List<Use> some = alternatives.of(tree, new int[] {result}, NO_HOMES);
    return states.stream()
        .flatMap(it -> placer.applyAll(it, some, now.step, List.of()).stream())
        .sorted(Comparator.comparingInt(Contents::cost))
        .limit(2)
        .toList();
  }

  private static boolean isHeld(Contents state, int[] pair) {
    return state.find(pair[0], 0) != Abi.NONE && state.find(pair[1], 0) != Abi.NONE;
  }

  private void from(
      Contents state, int[] pair, long by, int until, boolean byWords, List<Contents> found) {
    if (Math.abs(by) > 1 && Math.abs(by) <= FEW && (now.isThorough || isHeld(state, pair))) {
      List<Contents> states = List.of(state);
      for (int done = 0; done < Math.abs(by); done++) {
        int[] reached = values.plus(pair[0], pair[1], (long) done * Long.signum(by));
        states =
            states.stream()
                .flatMap(it -> add(it, reached, Long.signum(by), until).stream())
                .sorted(Comparator.comparingInt(Contents::cost))
                .limit(1)
                .toList();
      }
      found.addAll(states);
    }
    for (Op op : byWords ? List.of(Op.ADD, Op.SUB) : List.<Op>of()) {
      int[] wanted = values.plus(pair[0], pair[1], by);
      Node amount = Node.constant(op == Op.ADD ? by : -by);
      int carry = values.fresh();
      int before = now.kept.size();
      now.kept.addAll(List.of(pair[1], wanted[0]));
      for (Use first :
          word(op, pair[0], DoubleWords.word(amount, 0), wanted[0], Values.NONE, carry)) {
        if (placer.renewed().apply(state, first, now.step) instanceof Contents half) {
          for (Use second :
              word(op, pair[1], DoubleWords.word(amount, 1), wanted[1], carry, Values.NONE)) {
            Optional.ofNullable(placer.renewed().apply(half, second, now.step))
                .ifPresent(found::add);
          }
        }
      }
      now.kept.subList(before, now.kept.size()).clear();
    }
  }

  private List<Use> word(Op op, int value, Node amount, int result, int carryIn, int carryOut) {
    return alternatives.links(
        Node.of(op, values.leaf(value), amount),
        false,
        new int[] {result},
        NO_HOMES,
        carryIn,
        carryOut,
        false);
  }

  private List<Contents> add(Contents state, int[] pair, long by, int until) {
    Node tree =
        Node.of(
            Op.ADD,
            Node.of(Op.PAIR, values.leaf(pair[0]), values.leaf(pair[1])),
            Bits.extend(by, 16));
    List<Use> some =
        uses.computeIfAbsent(
            List.of((long) pair[0], (long) pair[1], by),
            _ ->
                alternatives.links(
                    tree,
                    true,
                    values.plus(pair[0], pair[1], by),
                    NO_HOMES,
                    Values.NONE,
                    Values.NONE,
                    false));
    return placer.applyAll(state, some, until, List.of());
  }
}
