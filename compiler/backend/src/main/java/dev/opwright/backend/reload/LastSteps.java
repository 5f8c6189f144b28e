package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the patterns with which a route to a goal could end: copies, literals, loads and stores.
 */
final class LastSteps {
  /** A pattern that meets a goal, and what the whole route through it may cost. */
  record Option(Use use, int estimate) {}

  private final Moment now;
  private final Routes routes;
  private final Values values;
  private final Seating seating;

  LastSteps(Moment now, Seating seating) {
    this.now = now;
    this.routes = now.routes;
    this.values = now.values;
    this.seating = seating;
  }

  void addLane(
      Contents state, Routes.Lane lane, Goal goal, List<Goal> wishes, List<Option> options) {
    Pattern pattern = lane.pattern();
    int[] places = seating.placesWith(pattern, lane.index(), goal.location());
    if (places == null) {
      return;
    }
    int[] wanted = new int[places.length];
    int credit = 0;
    for (int index = 0; index < places.length; index++) {
      wanted[index] = index == lane.index() ? goal.value() : Values.NONE;
      for (Goal wish : wishes) {
        if (wanted[index] == Values.NONE
            && wish.location() == places[index]
            && !now.holds(state, wish)) {
          wanted[index] = wish.value();
          credit += Math.min(now.distance(state, wish.value(), wish.location()), Routes.FAR / 8);
        }
      }
    }
    addLane(state, lane, places, wanted, credit, options);
    if (credit > 0) {
      int[] alone = new int[places.length];
      Arrays.setAll(alone, index -> index == lane.index() ? goal.value() : Values.NONE);
      addLane(state, lane, places, alone, 0, options);
    }
  }

  private void addLane(
      Contents state,
      Routes.Lane lane,
      int[] places,
      int[] wanted,
      int credit,
      List<Option> options) {
    Pattern pattern = lane.pattern();
    int estimate = routes.target.cost(pattern) - credit;
    for (int index = 0; index < places.length; index++) {
      if (wanted[index] == Values.NONE) {
        boolean isFree = places[index] == Abi.NONE || routes.isScratch(places[index]);
        estimate +=
            isFree
                ? places[index] == Abi.NONE || places.length > 2
                    ? 1
                    : now.loss(state, places[index], now.step)
                : Routes.FAR;
      }
    }
    Use use;
    if (lane.copies()) {
      use = Use.of(pattern, wanted, new Node[pattern.immediates().size()]);
      estimate += estimate < Routes.FAR ? seating.distance(state, use, places) : 0;
    } else {
      List<Node> words =
          IntStream.of(wanted)
              .mapToObj(it -> it == Values.NONE ? Node.constant(0) : values.leaf(it))
              .toList();
      Node whole =
          !words.stream().allMatch(Node::isLiteral)
              ? null
              : words.size() == 1 ? words.getFirst() : DoubleWords.of(words.get(0), words.get(1));
      use = whole == null ? null : Use.of(pattern, whole, values);
    }
    if (use != null) {
      for (int index = 0; index < wanted.length; index++) {
        use.outputs()[index] = wanted[index];
        use.places()[index] = places[index];
      }
      options.add(new Option(use, estimate));
    }
  }

  /** A literal may be one step from another. */
  void addStep(Contents state, Goal goal, List<Option> options) {
    if (values.literal(goal.value()) instanceof Node wanted
        && wanted.isConstant()
        && goal.location() < routes.units
        && values.literal(now.valueAt(state, goal.location())) instanceof Node old
        && old.isConstant()
        && Math.abs(wanted.value() - old.value()) == 1) {
      for (Pattern pattern : routes.target.computing(Op.ADD)) {
        if (pattern.tree().right().is(wanted.value() - old.value())
            && pattern.results().size() == 1
            && pattern.tied(0) == 0
            && Abi.holds(pattern.results().getFirst().registers(), goal.location())) {
          add(
              Use.of(pattern, Node.of(Op.ADD, old, pattern.tree().right()), values),
              goal,
              0,
              options);
        }
      }
    }
  }

  /** Memory may have to be reached through registers. */
  void addAccesses(Contents state, Goal goal, List<Option> options) {
    int unit = routes.target.unitCost();
    if (goal.location() >= routes.units) {
      Node tree =
          Node.store(
              routes.abi.bits(), values.addressOf(goal.location()), values.leaf(goal.value()));
      for (Pattern pattern : routes.stores) {
        if (Use.of(pattern, tree, values) instanceof Use use) {
          options.add(
              new Option(
                  use.storing(goal.value(), goal.location()),
                  routes.target.cost(pattern) + unit + seating.distance(state, use, Code.NONE)));
        }
      }
      return;
    }
    for (int source : sourcesInMemory(state, goal.value())) {
      Node tree = Node.sized(Op.LOAD, routes.abi.bits(), values.addressOf(source));
      for (Pattern pattern : routes.loads) {
        if (Abi.holds(pattern.results().getFirst().registers(), goal.location())
            && Use.of(pattern, tree, values) instanceof Use use) {
          add(use, goal, unit + seating.distance(state, use, Code.NONE), options);
        }
      }
    }
  }

  private List<Integer> sourcesInMemory(Contents state, int value) {
    var sources = new ArrayList<Integer>();
    for (Version version : now.having(value)) {
      if (version.home >= routes.units && now.isAtHome(state, version, now.step)) {
        sources.add(version.home);
      }
    }
    int cell = state.find(value, Bits.mask(routes.units));
    return sources.isEmpty() && cell != Abi.NONE ? List.of(cell) : sources;
  }

  private void add(@Nullable Use use, Goal goal, int extra, List<Option> options) {
    if (use != null) {
      use.outputs()[0] = goal.value();
      use.places()[0] = goal.location();
      options.add(new Option(use, routes.target.cost(use.pattern()) + extra));
    }
  }
}
