package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A beam search for the cheapest code of one block. */
final class BlockSearch {
  private static final int WIDTH = 5;

  /** A long block gets a narrow beam, so that time stays in proportion. */
  private static final int LONG = 120;

  /**
   * Where a block leads.
   *
   * @param boundary null while that block's is still open
   * @param isCritical whether code on the way there needs a jump of its own
   */
  record Exit(@Nullable Boundary boundary, double chance, boolean isCritical) {}

  final Steps steps;
  private final Moment now;
  private final Transitions transitions;
  private final List<List<Version>> alive = new ArrayList<>();
  private final int end;

  BlockSearch(Steps steps, Routes routes, Values values, boolean isHot) {
    this.steps = steps;
    now = new Moment(routes, values);
    now.isThorough = isHot && steps.all.size() <= LONG;
    transitions = new Transitions(steps, now);
    end = steps.all.size();
    for (int step = 0; step <= end; step++) {
      alive.add(new ArrayList<>());
    }
    for (Version version : steps.versions) {
      for (int step = Math.max(0, version.from - 1);
          step <= Math.min(end, Math.max(version.to, version.from));
          step++) {
        alive.get(step).add(version);
      }
    }
  }

  private void goTo(int step) {
    now.step = step;
    now.defined = step;
    now.look(alive.get(step));
  }

  Contents entering(Boundary boundary) {
    Contents state = transitions.atCalls();
    for (Boundary.Entry entry : boundary.entries()) {
      Version version = steps.entering.get(entry.register());
      state.held()[entry.location()] = version == null ? entry.literal() : version.value;
      state = version != null && entry.isAway() ? state.withAway(version) : state;
    }
    return state;
  }

  /**
   * @param debt as in {@link Moment#score}
   * @throws NoWay if a step has no pattern whose operands can be brought to it
   */
  Transitions.Branched run(Contents start, List<Exit> exits, int debt) {
    try {
      return search(start, exits, debt);
    } catch (NoWay _) {
      now.isThorough = true;
      now.isExhaustive = true;
      return search(start, exits, debt);
    }
  }

  private Transitions.Branched search(Contents start, List<Exit> exits, int debt) {
    int last = exits.size() == 2 ? end - 1 : end;
    var beams = new ArrayList<List<Contents>>();
    for (int step = 0; step <= last + 1; step++) {
      beams.add(new ArrayList<>());
    }
    beams.getFirst().add(start);
    for (int step = 0; step < last; step++) {
      goTo(step);
      List<Contents> beam = pruned(beams.set(step, List.of()), debt);
      for (Contents state : beam) {
        beams.get(step + 1).addAll(transitions.after(state));
        beams.get(step + 2).addAll(transitions.afterTwo(state));
      }
      if (beams.get(step + 1).isEmpty() && beams.get(step + 2).isEmpty()) {

        throw new NoWay(describe(steps.all.get(step)));
      }
    }
    goTo(last);
    var ends = new ArrayList<Transitions.Branched>();
    List<Contents> beam = pruned(beams.get(last), debt);
    for (Contents state : beam) {
      ends.addAll(
          last == end
              ? List.of(new Transitions.Branched(state, false))
              : transitions.branch(state));
    }
    for (Contents state :
        last == end ? List.<Contents>of() : beam.subList(0, Math.min(2, beam.size()))) {
      // What an edge needs is often better done before the branch.
      for (Exit exit : exits) {
        if (exit.boundary != null && conformed(state, exit.boundary) instanceof Contents ready) {
          ends.addAll(transitions.branch(ready));
        }
      }
    }
    goTo(end);
    return ends.stream()
        .map(it -> new Transitions.Branched(settled(it.state()), it.negated()))
        .filter(it -> isSound(it.state()))
        .map(it -> Map.entry(it, finalScore(it.state(), exits, debt)))
        .min(Map.Entry.comparingByValue())
        .orElseThrow(() -> new NoWay(describe(steps.all.getLast())))
        .getKey();
  }

  private static String describe(Steps.Step step) {
    return switch (step.code()) {
      case null -> "a move between two places";
      case Code.Call _, Code.Return _ -> "the arguments or the result of a call";
      case Code.Apply apply -> "the operands of `" + apply.pattern() + "`";
      default -> step.tree().toString().replaceAll("register\\d+", "x");
    };
  }

  /** Without the versions that have died, and what homes held only for a moment. */
  private Contents settled(Contents state) {
    int[] held = state.held();
    for (long rest = now.routes.lent; rest != 0; rest &= rest - 1) {
      if (held[Long.numberOfTrailingZeros(rest)] != Values.NONE) {
        held = held == state.held() ? held.clone() : held;
        held[Long.numberOfTrailingZeros(rest)] = Values.NONE;
      }
    }
    return state.with(held).keepingAway(it -> it.to >= now.step);
  }

  private boolean isSound(Contents state) {
    return Arrays.stream(state.away()).noneMatch(it -> transitions.isLost(state, it, now.step));
  }

  /**
   * The best few, and the best with everything at home, from which every step is sure to be done.
   */
  private List<Contents> pruned(List<Contents> states, int debt) {
    record Scored(Contents state, int score) {}
    var scored = new ArrayList<Scored>();
    for (Contents each : states) {
      Contents state = settled(each);
      if (isSound(state)) {
        scored.add(new Scored(state, now.score(state, end, debt)));
      }
    }
    scored.sort(Comparator.comparingInt(Scored::score));
    var kept = new ArrayList<Contents>();
    var carries = new HashSet<Integer>();
    int carry = now.step < end ? steps.all.get(now.step).carry() : Values.NONE;
    int margin = 8 * (now.isThorough ? 4 : 2) * now.routes.target.unitCost();
    for (Scored each : scored) {
      boolean isNew =
          carry != Values.NONE
              && carries.add(Math.max(each.state.find(carry, 0), each.state.find(carry ^ 1, 0)));
      if ((isNew
              || kept.size() < (now.isThorough ? WIDTH : 2)
                  && each.score <= scored.getFirst().score + margin)
          && kept.stream().noneMatch(each.state::isLike)) {
        kept.add(each.state);
      }
    }
    Predicate<Version> isOwed =
        it -> now.values.literal(it.value) == null && !now.routes.isPinned(it.home);
    if (!kept.isEmpty()
        && transitions.flushed(kept.getFirst(), isOwed, 0, now.step) instanceof Contents home
        && kept.stream().noneMatch(it -> it.isLike(home) && it.cost() <= home.cost())) {
      kept.add(home);
    }
    if (steps.lines.get(now.step) instanceof Code.Source line) {
      kept.replaceAll(it -> it.then(line, 0));
    }
    return kept;
  }

  private int finalScore(Contents state, List<Exit> exits, int debt) {
    double score = 0;
    for (Exit exit : exits) {
      if (exit.boundary == null) {
        score += exit.chance * now.score(state, end, debt);
      } else {
        Contents there = conformed(state, exit.boundary);
        int jump =
            exit.isCritical && there != null && there.cost() > state.cost()
                ? 2 * now.routes.target.unitCost()
                : 0;
        score += exit.chance * 8 * (there == null ? Routes.FAR : there.cost() + jump);
      }
    }
    return exits.isEmpty() ? state.cost() : (int) Math.min(score, Integer.MAX_VALUE);
  }

  /** The code that takes the state at the block's end to a boundary; null if there is none. */
  @Nullable Contents onEdge(Contents state, Boundary boundary) {
    goTo(end);
    return conformed(state.afresh(), boundary);
  }

  private @Nullable Contents conformed(Contents start, Boundary boundary) {
    var goals = new ArrayList<Goal>();
    for (Boundary.Entry entry : boundary.entries()) {
      goals.add(
          new Goal(
              steps.leaving.get(entry.register()) instanceof Version it
                  ? it.value
                  : entry.literal(),
              entry.location()));
    }
    if (now.routes.abi.keptZero() != Abi.NONE) {
      goals.add(new Goal(now.values.of(Node.constant(0)), now.routes.abi.keptZero()));
    }
    Predicate<Version> isLeaving =
        it -> it.to >= end && it.register != Abi.NONE && boundary.live().get(it.register);
    Predicate<Version> isOwed = isLeaving.and(it -> !boundary.isAway(it.register));
    for (Predicate<Version> first : List.of(isOwed, isLeaving)) {
      Contents state = transitions.flushed(start, first, 0, now.step);
      state = state == null ? null : transitions.router().put(state, goals, 0, Placer.DEPTH);
      if (state != null && Arrays.stream(state.away()).noneMatch(isOwed)) {
        return state;
      }
    }
    return null;
  }

  /** What the state at the block's end offers to a block at whose start some registers are live. */
  Boundary offered(Contents state, BitSet live) {
    var entries = new ArrayList<Boundary.Entry>();
    for (int location : now.routes.scratch) {
      int value = state.held()[location];
      Version found = null;
      for (Version version : steps.leaving.values()) {
        if (version.value == value
            && live.get(version.register)
            && (found == null || state.isAway(version))) {
          found = version;
        }
      }
      if (location == now.routes.abi.keptZero()) {
        continue;
      } else if (found != null) {
        entries.add(new Boundary.Entry(location, found.register, Values.NONE, state.isAway(found)));
      } else if (now.values.literal(value) != null) {
        entries.add(new Boundary.Entry(location, Abi.NONE, value, false));
      }
    }
    return new Boundary(entries, live);
  }
}
