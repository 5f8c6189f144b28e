package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.reload.LastSteps.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings values to locations. Each step of a route is a pattern, which the {@link Placer} applies.
 * Each method gives null if it finds no way.
 */
final class Router {
  /** How many copies are tried for one goal. */
  private static final int TRIES = 3;

  private final Moment now;
  private final Routes routes;
  private final Seating seating;
  private final Placer placer;
  private final LastSteps lastSteps;

  Router(Moment now, Seating seating, Placer placer) {
    this.now = now;
    this.routes = now.routes;
    this.seating = seating;
    this.placer = placer;
    this.lastSteps = new LastSteps(now, seating);
  }

  /** Takes a value home, or to a free register outside a set. */
  @Nullable Contents rescue(
      Contents state,
      int value,
      int until,
      long locked,
      long avoided,
      int[] avoidedHomes,
      int depth) {
    Contents best = null;
    int bestCost = Integer.MAX_VALUE;
    for (Version version : now.having(value)) {
      if (version.home != Abi.NONE
          && !version.isCopy
          && now.lives(version, until)
          && state.isAway(version)
          && !Moment.contains(avoidedHomes, version.home)) {
        best = flush(state, version, locked, depth);
        bestCost = best == null ? bestCost : best.cost();
        break;
      }
    }
    int spare = Abi.NONE;
    int spareCost = Routes.FAR;
    for (int at : routes.scratch) {
      if (!Abi.holds(avoided | locked | routes.deadEnds, at)) {
        int cost = now.distance(state, value, at) + 2 * now.loss(state, at, now.step);
        spare = cost < spareCost ? at : spare;
        spareCost = Math.min(cost, spareCost);
      }
    }
    // It must still go home or come back, so a register has to be well cheaper.
    if (spare != Abi.NONE
        && (best == null
            || 3 * spareCost < 2 * (bestCost - state.cost()) + routes.target.unitCost() / 2)
        && put(state, List.of(new Goal(value, spare)), locked, depth) instanceof Contents moved) {
      return moved;
    }
    return best;
  }

  /** Takes a version home, and its neighbour with it if one copy does both. */
  @Nullable Contents flush(Contents state, Version version, long locked, int depth) {
    var wishes = new ArrayList<Goal>();
    for (Version other : state.away()) {
      if (other != version
          && other.home != Abi.NONE
          && !other.isCopy
          && now.lives(other, now.step)) {
        wishes.add(new Goal(other.value, other.home));
      }
    }
    return state.isAway(version)
        ? reach(state, new Goal(version.value, version.home), wishes, locked, depth)
        : state;
  }

  /** Makes all of some goals hold at once. */
  @Nullable Contents put(Contents start, List<Goal> goals, long locked, int depth) {
    var open = new ArrayList<Goal>();
    long reached = 0;
    for (Goal goal : goals) {
      if (now.holds(start, goal)) {
        reached |= routes.bit(goal.location());
      } else {
        open.add(goal);
      }
    }
    if (open.isEmpty()) {
      return start;
    }
    int before = now.kept.size();
    goals.forEach(it -> now.kept.add(it.value()));
    open.sort(Comparator.comparingInt(it -> routes.traffic(it.location())));
    Contents state = inOrder(start, open, goals, locked | reached, depth);
    if (state == null && goals.size() > 1) {
      var all = new ArrayList<>(goals);
      all.sort(Comparator.comparingInt(it -> routes.traffic(it.location())));
      state = inOrder(start, all, goals, locked, depth);
      state = state != null ? state : inOrder(start, all.reversed(), goals, locked, depth);
      state = state != null ? state : staged(start, all, locked, depth);
    }
    now.kept.subList(before, now.kept.size()).clear();
    return state;
  }

  private @Nullable Contents inOrder(
      Contents start, List<Goal> order, List<Goal> all, long locked, int depth) {
    Contents state = start;
    long taken = locked;
    for (int index = 0; index < order.size() && state != null; index++) {
      Goal goal = order.get(index);
      state =
          now.holds(state, goal)
              ? state
              : reach(state, goal, order.subList(index + 1, order.size()), taken, depth);
      taken |= routes.bit(goal.location());
    }
    for (Goal goal : all) {
      state = state != null && now.holds(state, goal) ? state : null;
    }
    return state;
  }

  /** Where the way to one goal leads through another's location, its value waits in a third. */
  private @Nullable Contents staged(Contents start, List<Goal> goals, long locked, int depth) {
    Contents state = start;
    long taken = locked;
    var later = new ArrayList<Goal>();
    for (Goal goal : goals.subList(0, goals.size() - 1)) {
      int spare = Abi.NONE;
      for (int at : routes.scratch) {
        if (spare == Abi.NONE
            && at < routes.units
            && !Abi.holds(taken | routes.mask(goals), at)
            && routes.distance(at, routes.kindOf(goal.location())) < Routes.FAR
            && reach(state, new Goal(goal.value(), at), List.of(), taken, depth)
                instanceof Contents moved) {
          spare = at;
          state = moved;
          taken |= routes.bit(at);
        }
      }
      later.add(goal);
    }
    later.addFirst(goals.getLast());
    return inOrder(state, later, goals, locked, depth);
  }

  private @Nullable Contents reach(
      Contents state, Goal goal, List<Goal> wishes, long locked, int depth) {
    if (now.holds(state, goal)) {
      return state.arrived(goal);
    } else if (depth < 0 || now.distance(state, goal.value(), goal.location()) >= Routes.FAR) {
      return null;
    }
    int[] distances = now.distances(state, goal.value());
    int kind = routes.kindOf(goal.location());
    int near = distances[kind] + routes.target.unitCost();
    // Most goals are met by a lane on the shortest way, so the others are looked at only after
    // those.
    for (boolean isNear : new boolean[] {true, false}) {
      var options = new ArrayList<Option>();
      int least = Routes.FAR;
      for (Routes.Lane lane : routes.into(kind)) {
        int estimate = lane.estimate(distances, now.values.literal(goal.value()) != null);
        least = Math.min(least, estimate);
        near = kind < routes.units ? near : least + routes.target.unitCost();
        if (estimate < Routes.FAR
            && (estimate <= near || !wishes.isEmpty() && lane.pattern().results().size() > 1)
                == isNear) {
          lastSteps.addLane(state, lane, goal, wishes, options);
        }
      }
      if (isNear) {
        lastSteps.addStep(state, goal, options);
      }
      if (options.stream().mapToInt(Option::estimate).min().orElse(Routes.FAR) > routes.indirect
          || !isNear) {
        lastSteps.addAccesses(state, goal, options);
      }
      if (best(state, options, locked, depth) instanceof Contents done) {
        return done.arrived(goal);
      }
    }
    return null;
  }

  private @Nullable Contents best(Contents state, List<Option> options, long locked, int depth) {
    options.sort(Comparator.comparingInt(Option::estimate));
    int tries = 0;
    for (Option option : options) {
      if (option.estimate() < Routes.FAR / 2
          && seating.choose(state, option.use(), now.step, List.of(), locked, 0)
              instanceof Seating.Seats seats) {
        if (placer.apply(state, option.use(), seats, now.step, List.of(), locked, depth)
            instanceof Contents done) {
          return done;
        } else if (++tries == TRIES) {
          break;
        }
      }
    }
    return null;
  }
}
