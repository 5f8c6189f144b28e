package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    if (isHeld(state, wanted)) {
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
    return found;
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
      now.kept.addAll(List.of(pair[1], wanted[0], carry));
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
