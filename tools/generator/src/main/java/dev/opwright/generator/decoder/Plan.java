package dev.opwright.generator.decoder;

import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** How generated code finds a rule's variant: switches on up to a byte, then single attempts. */
sealed interface Plan {
  /** Goes on by the bits under {@code mask}, of the {@code width} bits from {@code offset}. */
  record Switch(int offset, int width, int mask, List<Arm> arms) implements Plan {}

  record Arm(List<Integer> values, Plan then) {}

  /** Tries one variant, of whose constants those at {@code untested} are still to be compared. */
  record Attempt(Alternative alternative, BitSet untested) implements Plan {}

  /** Tries each step until one matches. */
  record Sequence(List<Plan> steps) implements Plan {}

  /** A plan that tries variants in the order of the decision tree wherever several could match. */
  static Plan of(DecisionTree tree, int rule) {
    var attempts = new ArrayList<Attempt>();
    for (Alternative alternative : tree.inOrder(rule)) {
      var constants = new BitSet();
      IntStream.range(0, alternative.mask().length())
          .filter(alternative.mask()::get)
          .forEach(constants::set);
      attempts.add(new Attempt(alternative, constants));
    }
    return of(attempts, 8L * attempts.size() + 256);
  }

  /** A variant is copied into every arm that it fits; {@code budget} bounds all the copies. */
  private static Plan of(List<Attempt> live, long budget) {
    BitSet window = live.size() < 2 ? new BitSet() : busiestWindow(live);
    if (window.isEmpty()) {
      return new Sequence(List.copyOf(live));
    }
    int offset = window.nextSetBit(0);
    int width = window.length() - offset;
    int mask = number(window::get, offset, width);
    int[] tested = live.stream().mapToInt(it -> number(it.untested::get, offset, width)).toArray();
    int[] wanted =
        live.stream()
            .mapToInt(it -> number(it.alternative.pattern()::get, offset, width))
            .toArray();
    var groups = new LinkedHashMap<List<Integer>, List<Integer>>();
    for (int bits : IntStream.rangeClosed(0, mask).filter(it -> (it & ~mask) == 0).toArray()) {
      List<Integer> fitting =
          IntStream.range(0, live.size())
              .filter(at -> ((bits ^ wanted[at]) & tested[at]) == 0)
              .boxed()
              .toList();
      groups.computeIfAbsent(fitting, _ -> new ArrayList<>()).add(bits);
    }
    groups.remove(List.of());
    long copies = groups.keySet().stream().mapToLong(List::size).sum();
    if (copies > Math.max(budget, live.size())) {
      List<Attempt> first = live.subList(0, live.size() / 2);
      List<Attempt> second = live.subList(first.size(), live.size());
      return new Sequence(List.of(of(first, budget / 2), of(second, budget / 2)));
    }
    var arms = new ArrayList<Arm>();
    groups.forEach(
        (fitting, values) -> {
          List<Attempt> left = fitting.stream().map(at -> after(live.get(at), window)).toList();
          arms.add(new Arm(values, of(left, budget * left.size() / copies)));
        });
    return new Switch(offset, width, mask, arms);
  }

  /**
   * The untested constants of the byte that most variants test. It lies within the shortest of
   * them, so that nothing past an instruction is read before it must be.
   */
  private static BitSet busiestWindow(List<Attempt> live) {
    int shortest =
        live.stream()
            .filter(it -> !it.untested.isEmpty())
            .mapToInt(it -> it.alternative.mask().length())
            .min()
            .orElse(0);
    var best = new BitSet();
    int mostUsers = 0;
    for (int start = 0; start < shortest; start += 8) {
      var window = new BitSet();
      window.set(start, Math.min(start + 8, shortest));
      var used = new BitSet();
      int users = 0;
      for (Attempt attempt : live) {
        used.or(attempt.untested);
        users += attempt.untested.intersects(window) ? 1 : 0;
      }
      if (users > mostUsers) {
        window.and(used);
        best = window;
        mostUsers = users;
      }
    }
    return best;
  }

  private static Attempt after(Attempt attempt, BitSet tested) {
    var left = (BitSet) attempt.untested.clone();
    left.andNot(tested);
    return new Attempt(attempt.alternative, left);
  }

  /** Up to 31 bits from {@code offset}, the first highest. */
  static int number(IntPredicate bits, int offset, int width) {
    int number = 0;
    for (int at = offset; at < offset + width; at++) {
      number = number << 1 | (bits.test(at) ? 1 : 0);
    }
    return number;
  }
}
