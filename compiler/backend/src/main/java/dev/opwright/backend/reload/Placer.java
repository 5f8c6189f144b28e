package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies a pattern in a state: it chooses locations for the operands, has the {@link Router} bring
 * them there, and saves what would be lost. To bring a value is to apply a copy, so the search
 * recurses, to a small depth. Each method gives null if it finds no way.
 */
final class Placer {
  static final int DEPTH = 4;

  /** How many patterns may be tried on the way to one. */
  private static final int EFFORT = 400;

  private final Moment now;
  private final Routes routes;
  private final Values values;
  private final Seating seating;
  private final Router router;
  private int effort;

  Placer(Moment now) {
    this.now = now;
    this.routes = now.routes;
    this.values = now.values;
    this.seating = new Seating(now);
    this.router = new Router(now, seating, this);
  }

  /** Starts on another goal. */
  Placer renewed() {
    effort = now.isExhaustive ? EFFORT : EFFORT / 8;
    return this;
  }

  /** The same, for a goal that needs only moves. */
  Router router() {
    return renewed().router;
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
    state = state == null ? null : router.put(state, goals, locked, depth - 1);
    state =
        state == null
            ? null
            : save(state, use, seats, goals, until, locked | routes.mask(goals), depth, true);
    return state == null ? null : emit(state, use, seats, locked);
  }

  private long written(Use use, Seating.Seats seats) {
    long written = use.pattern().clobbers();
    for (int location : seats.results()) {
      written |= routes.bit(location);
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
                && goal.value() == value
                && (routes.bit(goal.location()) & written) == 0
                && routes.isScratch(goal.location());
      }
      if (!stays) {
        state =
            router.rescue(
                state,
                value,
                until,
                locked,
                written | routes.mask(goals),
                seats.results(),
                depth - 1);
        if (state == null) {
          return null;
        }
      }
    }
    return state;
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
        next = next.arrived(new Goal(value, location));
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
