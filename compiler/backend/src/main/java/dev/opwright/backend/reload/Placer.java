package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a pattern in a state: it chooses locations for the operands, brings them there, and saves
 * what would be lost. To bring a value is to apply a copy, so the search recurses, to a small
 * depth. Each method gives null if it finds no way.
 */
final class Placer {
  /** A value that is wanted in a location. */
  record Goal(int value, int location) {}

  private record Option(Use use, int estimate) {}

  static final int DEPTH = 4;

  /** How many copies are tried for one goal. */
  private static final int TRIES = 3;

  /** How many patterns may be tried on the way to one. */
  private static final int EFFORT = 400;

  private final Moment now;
  private final Routes routes;
  private final Values values;
  private final Seating seating;
  private int effort;

  Placer(Moment now) {
    this.now = now;
    this.routes = now.routes;
    this.values = now.values;
    this.seating = new Seating(now);
  }

  /** Starts on another goal. */
  Placer renewed() {
    effort = now.isExhaustive ? EFFORT : EFFORT / 8;
    return this;
  }

  /** {@code rank} is 0 for the locations that look best, and 1 for the next. */
  Seating.@Nullable Seats seats(Contents state, Use use, int until, List<Goal> also, int rank) {
    return seating.choose(state, use, until, also, 0, rank);
  }

  /** The states after those of some uses that look best. */
  List<Contents> applyAll(Contents state, List<Use> some, int until, List<Goal> also) {
    var found = new ArrayList<Contents>();
    record Seated(Use use, Seating.Seats seats) {}
    var options = new ArrayList<Seated>();
    for (Use use : some) {
      if (seats(state, use, until, also, 0) instanceof Seating.Seats seats) {
        options.add(new Seated(use, seats));
      }
    }
    options.sort(Comparator.comparingInt(it -> it.seats.cost()));
    // By the flag that takes a carry on, since the next link may need a certain one.
    var bounds = new HashMap<Integer, Integer>();
    // Other seats are tried for the likeliest pattern, and for all if nothing else works.
    for (int rank = 0; rank < 2; rank++) {
      for (Seated option :
          rank == 0 || found.isEmpty() || now.isExhaustive
              ? options
              : options.subList(0, now.isThorough ? 1 : 0)) {
        Seating.Seats seats =
            rank == 0 ? option.seats : seats(state, option.use, until, also, rank);
        int flag =
            option.use.carryOut() == Values.NONE
                ? Flags.NONE
                : option.use.pattern().flags().carryOut();
        if (seats != null
            && (now.isExhaustive || seats.cost() <= bounds.getOrDefault(flag, Integer.MAX_VALUE))
            && renewed().apply(state, option.use, seats, until, also, 0, DEPTH)
                instanceof Contents next) {
          found.add(next);
          bounds.merge(
              flag,
              Math.max(seats.cost(), next.cost() - state.cost())
                  + routes.target.unitCost() * (now.isThorough ? 3 : 1) / 2,
              Math::min);
        }
      }
    }
    return found;
  }

  @Nullable Contents apply(Contents start, Use use, int until) {
    return seats(start, use, until, List.of(), 0) instanceof Seating.Seats seats
        ? apply(start, use, seats, until, List.of(), 0, DEPTH)
        : null;
  }

  /**
   * @param until what no step from this one on reads is dead once the pattern has run
   * @param also goals that must hold at the same time as the pattern's own
   */
  @Nullable Contents apply(
      Contents start,
      Use use,
      Seating.Seats seats,
      int until,
      List<Goal> also,
      long locked,
      int depth) {
    if (depth < 0 || --effort < 0) {
      return null;
    }
    var goals = new ArrayList<>(also);
    for (int index = 0; index < use.inputs().length; index++) {
      if (use.inputs()[index] != Values.NONE) {
        goals.add(new Goal(use.inputs()[index], seats.inputs()[index]));
      }
    }
    // Saving comes first, while all registers are free for it, and again if the moves undo it.
    Contents state = save(start, use, seats, goals, until, locked, depth, false);
    state = state == null ? null : put(state, goals, locked, depth - 1);
    state =
        state == null
            ? null
            : save(state, use, seats, goals, until, locked | mask(goals), depth, true);
    return state == null ? null : emit(state, use, seats, locked);
  }

  private long mask(List<Goal> goals) {
    long mask = 0;
    for (Goal goal : goals) {
      mask |= bit(goal.location);
    }
    return mask;
  }

  private long bit(int location) {
    return location < routes.tracked ? 1L << location : 0;
  }

  private long written(Use use, Seating.Seats seats) {
    long written = use.pattern().clobbers();
    for (int location : seats.results()) {
      written |= bit(location);
    }
    return written;
  }

  /** What a result will be; for a copy of any value, that is whatever its source holds. */
  private int output(Contents state, Use use, Seating.Seats seats, int index) {
    return use.outputs()[index] == Values.NONE
            && use.pattern().tree().op() == Op.COPY
            && index < seats.inputs().length
        ? now.valueAt(state, seats.inputs()[index])
        : use.outputs()[index];
  }

  /**
   * Saves each needed value whose last copy the pattern overwrites, or that dies with its source.
   */
  private @Nullable Contents save(
      Contents start,
      Use use,
      Seating.Seats seats,
      List<Goal> goals,
      int until,
      long locked,
      int depth,
      boolean isLast) {
    long written = written(use, seats);
    int[] threatened =
        new int
            [Long.bitCount(written)
                + seats.results().length
                + (until > now.step ? start.away().length : 0)];
    int count = 0;
    for (long rest = written; rest != 0; rest &= rest - 1) {
      threatened[count++] = start.held()[Long.numberOfTrailingZeros(rest)] & -2;
    }
    for (int location : seats.results()) {
      threatened[count++] = now.valueAt(start, location);
    }
    for (int index = 0; count < threatened.length; index++) {
      threatened[count++] = start.away()[index].value;
    }
    Contents state = start;
    for (int value : threatened) {
      if (value == Values.NONE
          || value == use.carryIn()
          || !now.isNeeded(value, until)
          || now.survives(state, value, until, written, seats.results())) {
        continue;
      }
      boolean stays = false;
      for (int index = 0; index < seats.results().length; index++) {
        stays |= output(state, use, seats, index) == value;
      }
      for (Goal goal : goals) {
        stays |=
            !isLast
                && goal.value == value
                && (bit(goal.location) & written) == 0
                && routes.isScratch(goal.location);
      }
      if (!stays) {
        state =
            rescue(state, value, until, locked, written | mask(goals), seats.results(), depth - 1);
        if (state == null) {
          return null;
        }
      }
    }
    return state;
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

  private boolean holds(Contents state, Goal goal) {
    return now.valueAt(state, goal.location) == goal.value;
  }

  /** Makes all of some goals hold at once. */
  @Nullable Contents put(Contents start, List<Goal> goals, long locked, int depth) {
    var open = new ArrayList<Goal>();
    long reached = 0;
    for (Goal goal : goals) {
      if (holds(start, goal)) {
        reached |= bit(goal.location);
      } else {
        open.add(goal);
      }
    }
    if (open.isEmpty()) {
      return start;
    }
    int before = now.kept.size();
    goals.forEach(it -> now.kept.add(it.value));
    open.sort(Comparator.comparingInt(it -> routes.traffic(it.location)));
    Contents state = inOrder(start, open, goals, locked | reached, depth);
    if (state == null && goals.size() > 1) {
      var all = new ArrayList<>(goals);
      all.sort(Comparator.comparingInt(it -> routes.traffic(it.location)));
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
          holds(state, goal)
              ? state
              : reach(state, goal, order.subList(index + 1, order.size()), taken, depth);
      taken |= bit(goal.location);
    }
    for (Goal goal : all) {
      state = state != null && holds(state, goal) ? state : null;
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
            && !Abi.holds(taken | mask(goals), at)
            && routes.distance(at, routes.kindOf(goal.location)) < Routes.FAR
            && reach(state, new Goal(goal.value, at), List.of(), taken, depth)
                instanceof Contents moved) {
          spare = at;
          state = moved;
          taken |= bit(at);
        }
      }
      later.add(goal);
    }
    later.addFirst(goals.getLast());
    return inOrder(state, later, goals, locked, depth);
  }

  private @Nullable Contents reach(
      Contents state, Goal goal, List<Goal> wishes, long locked, int depth) {
    if (holds(state, goal)) {
      return arrived(state, goal);
    } else if (depth < 0 || now.distance(state, goal.value, goal.location) >= Routes.FAR) {
      return null;
    }
    int[] distances = now.distances(state, goal.value);
    int kind = routes.kindOf(goal.location);
    int near = distances[kind] + routes.target.unitCost();
    // Most goals are met by a lane on the shortest way, so the others are looked at only after
    // those.
    for (boolean isNear : new boolean[] {true, false}) {
      var options = new ArrayList<Option>();
      int least = Routes.FAR;
      for (Routes.Lane lane : routes.into(kind)) {
        int estimate = lane.estimate(distances, now.values.literal(goal.value) != null);
        least = Math.min(least, estimate);
        near = kind < routes.units ? near : least + routes.target.unitCost();
        if (estimate < Routes.FAR
            && (estimate <= near || !wishes.isEmpty() && lane.pattern().results().size() > 1)
                == isNear) {
          addLane(state, lane, goal, wishes, options);
        }
      }
      if (isNear) {
        addStep(state, goal, options);
      }
      if (options.stream().mapToInt(Option::estimate).min().orElse(Routes.FAR) > routes.indirect
          || !isNear) {
        addAccesses(state, goal, options);
      }
      if (best(state, options, locked, depth) instanceof Contents done) {
        return arrived(done, goal);
      }
    }
    return null;
  }

  private @Nullable Contents best(Contents state, List<Option> options, long locked, int depth) {
    options.sort(Comparator.comparingInt(Option::estimate));
    int tries = 0;
    for (Option option : options) {
      if (option.estimate < Routes.FAR / 2
          && seating.choose(state, option.use, now.step, List.of(), locked, 0)
              instanceof Seating.Seats seats) {
        if (apply(state, option.use, seats, now.step, List.of(), locked, depth)
            instanceof Contents done) {
          return done;
        } else if (++tries == TRIES) {
          break;
        }
      }
    }
    return null;
  }

  /** Notes that the versions which wanted a value in a location are at home. */
  private static Contents arrived(Contents state, Goal goal) {
    return state.keepingAway(it -> it.home != goal.location || it.value != goal.value);
  }

  private void addLane(
      Contents state, Routes.Lane lane, Goal goal, List<Goal> wishes, List<Option> options) {
    Pattern pattern = lane.pattern();
    int[] places = seating.placesWith(pattern, lane.index(), goal.location);
    if (places == null) {
      return;
    }
    int[] wanted = new int[places.length];
    int credit = 0;
    for (int index = 0; index < places.length; index++) {
      wanted[index] = index == lane.index() ? goal.value : Values.NONE;
      for (Goal wish : wishes) {
        if (wanted[index] == Values.NONE && wish.location == places[index] && !holds(state, wish)) {
          wanted[index] = wish.value;
          credit += Math.min(now.distance(state, wish.value, wish.location), Routes.FAR / 8);
        }
      }
    }
    addLane(state, lane, places, wanted, credit, options);
    if (credit > 0) {
      int[] alone = new int[places.length];
      Arrays.setAll(alone, index -> index == lane.index() ? goal.value : Values.NONE);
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
  private void addStep(Contents state, Goal goal, List<Option> options) {
    if (values.literal(goal.value) instanceof Node wanted
        && wanted.isConstant()
        && goal.location < routes.units
        && values.literal(now.valueAt(state, goal.location)) instanceof Node old
        && old.isConstant()
        && Math.abs(wanted.value() - old.value()) == 1) {
      for (Pattern pattern : routes.target.computing(Op.ADD)) {
        if (pattern.tree().right().is(wanted.value() - old.value())
            && pattern.results().size() == 1
            && pattern.tied(0) == 0
            && Abi.holds(pattern.results().getFirst().registers(), goal.location)) {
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
  private void addAccesses(Contents state, Goal goal, List<Option> options) {
    int unit = routes.target.unitCost();
    if (goal.location >= routes.units) {
      Node tree =
          Node.store(routes.abi.bits(), values.addressOf(goal.location), values.leaf(goal.value));
      for (Pattern pattern : routes.stores) {
        if (Use.of(pattern, tree, values) instanceof Use use) {
          options.add(
              new Option(
                  use.storing(goal.value, goal.location),
                  routes.target.cost(pattern) + unit + seating.distance(state, use, Code.NONE)));
        }
      }
      return;
    }
    for (int source : sourcesInMemory(state, goal.value)) {
      Node tree = Node.sized(Op.LOAD, routes.abi.bits(), values.addressOf(source));
      for (Pattern pattern : routes.loads) {
        if (Abi.holds(pattern.results().getFirst().registers(), goal.location)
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
      use.outputs()[0] = goal.value;
      use.places()[0] = goal.location;
      options.add(new Option(use, routes.target.cost(use.pattern()) + extra));
    }
  }

  private @Nullable Contents emit(Contents state, Use use, Seating.Seats seats, long locked) {
    Pattern pattern = use.pattern();
    Flags flags = pattern.flags();
    int[] held = state.held().clone();
    if (flags.carryIn() != Flags.NONE
        && held[Flags.unit(flags.carryIn())] != (use.carryIn() ^ flags.carryIn() & 1)) {
      return null;
    }
    for (long rest = pattern.clobbers(); rest != 0; rest &= rest - 1) {
      held[Long.numberOfTrailingZeros(rest)] = Values.NONE;
    }
    Contents next = state;
    for (int index = 0; index < seats.results().length; index++) {
      int location = seats.results()[index];
      int value = output(state, use, seats, index);
      if (routes.isScratch(location)) {
        held[location] = value;
        next = Abi.holds(locked, location) && value != state.held()[location] ? null : next;
      } else if (next != null) {
        if (Abi.holds(routes.lent, location)) {
          held[location] = value;
        }
        for (Version version : now.at(location)) {
          next =
              now.lives(version, now.step) && version.value != value
                  ? next.withAway(version)
                  : next;
        }
        next = arrived(next, new Goal(value, location));
      }
    }
    if (pattern.words() == 1 && use.outputs()[0] != Values.NONE) {
      tell(
          held,
          flags.zero(),
          flags.zero() == Flags.NONE ? 0 : values.truth(use.outputs()[0], false));
      tell(
          held,
          flags.negative(),
          flags.negative() == Flags.NONE ? 0 : values.truth(use.outputs()[0], true));
    }
    if (use.carryOut() != Values.NONE) {
      tell(held, use.isSigned() ? flags.less() : flags.carryOut(), use.carryOut());
    }
    int count = pattern.results().size();
    var code =
        new Code.Apply(
            pattern, Arrays.copyOf(seats.results(), count), seats.inputs(), seats.immediates());
    return next == null ? null : next.with(held).then(code, routes.target.cost(pattern));
  }

  private static void tell(int[] held, int flag, int truth) {
    if (flag != Flags.NONE) {
      held[Flags.unit(flag)] = truth ^ flag & 1;
    }
  }
}
