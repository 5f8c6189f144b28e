package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the locations of a pattern's operands, one operand at a time, by what looks cheapest. */
final class Seating {
  /** The location of each input and result, and the immediates with the addresses among them. */
  record Seats(int[] inputs, int[] results, Node[] immediates, int cost) {}

  /** The numbers below each count. */
  private static final int[][] INDICES =
      IntStream.rangeClosed(0, 256)
          .mapToObj(it -> IntStream.range(0, it).toArray())
          .toArray(int[][]::new);

  private final int[] bases = new int[32];
  private final Moment now;
  private final Routes routes;
  private final Values values;

  Seating(Moment now) {
    this.now = now;
    this.routes = now.routes;
    this.values = now.values;
  }

  /**
   * Where a pattern's results go if one goes to a location: {@link Abi#NONE} for those that are
   * still open. Null if it cannot go there.
   */
  int @Nullable [] placesWith(Pattern pattern, int result, int location) {
    Port own = pattern.results().get(result);
    int choice =
        own.isMemory() ? values.beside(location, -own.part()) : indexOf(own.choices(), location);
    if (choice == Abi.NONE || own.isMemory() && !reaches(pattern, own, choice)) {
      return null;
    }
    int[] places = new int[pattern.results().size()];
    for (int index = 0; index < places.length; index++) {
      Port port = pattern.results().get(index);
      places[index] =
          port.group() == own.group()
              ? locate(port, choice)
              : port.choices().length == 1 ? port.choices()[0] : Abi.NONE;
      if (port.group() == own.group() && places[index] == Abi.NONE) {
        return null;
      }
    }
    return places;
  }

  private static int indexOf(int[] all, int one) {
    for (int index = 0; index < all.length; index++) {
      if (all[index] == one) {
        return index;
      }
    }
    return Abi.NONE;
  }

  /**
   * A choice is an index into a port's registers, or the location at the address that it is given.
   */
  private int locate(Port port, int choice) {
    return port.isMemory() ? values.beside(choice, port.part()) : port.choices()[choice];
  }

  private boolean reaches(Pattern pattern, Port port, int base) {
    return pattern.immediates().get(port.address()).holds(values.addressOf(base));
  }

  /**
   * What it would cost to bring the inputs to their nearest seats, but for the places of the
   * results.
   */
  int distance(Contents state, Use use, int[] places) {
    int total = 0;
    Pattern pattern = use.pattern();
    for (Port group : routes.groups(pattern)) {
      int best = Routes.FAR;
      int wanted = 0;
      for (int index = 0; index < use.inputs().length; index++) {
        wanted |=
            pattern.inputs().get(index).group() == group.group()
                    && use.inputs()[index] != Values.NONE
                ? 1 << index
                : 0;
      }
      for (int choice : wanted == 0 ? Code.NONE : choices(use, group)) {
        int cost = 0;
        for (int rest = wanted; rest != 0 && cost < best; rest &= rest - 1) {
          int index = Integer.numberOfTrailingZeros(rest);
          Port port = pattern.inputs().get(index);
          int location = locate(port, choice);
          cost +=
              location == Abi.NONE || index < places.length && location == places[index]
                  ? Routes.FAR
                  : inputCost(state, port, use.inputs()[index], location, 0, false);
        }
        best = Math.min(best, cost);
      }
      total += wanted == 0 ? 0 : best;
    }
    return Math.min(total, Routes.FAR);
  }

  private int[] choices(Use use, Port port) {
    if (!port.isMemory()) {
      return INDICES[port.choices().length];
    }
    int count = 0;
    Pattern pattern = use.pattern();
    for (int index = 0; index < use.inputs().length; index++) {
      Port other = pattern.inputs().get(index);
      for (Version version :
          now.having(other.group() == port.group() ? use.inputs()[index] : Values.NONE)) {
        if (version.home >= routes.units && now.lives(version, now.step)) {
          count = addBase(count, pattern, port, values.beside(version.home, -other.part()));
        }
      }
    }
    for (int index = 0; index < pattern.results().size(); index++) {
      int home = use.places()[index] != Abi.NONE ? use.places()[index] : use.homes()[index];
      if (pattern.results().get(index).group() == port.group() && home >= routes.units) {
        count =
            addBase(
                count, pattern, port, values.beside(home, -pattern.results().get(index).part()));
      }
    }
    for (int cell = routes.units; cell < routes.tracked; cell++) {
      count = addBase(count, pattern, port, cell);
    }
    return Arrays.copyOf(bases, count);
  }

  private int addBase(int count, Pattern pattern, Port port, int base) {
    if (base == Abi.NONE || count == bases.length || !reaches(pattern, port, base)) {
      return count;
    }
    bases[count] = base;
    return count + 1;
  }

  /** With {@code isHome}, the location is where the result that overwrites the input belongs. */
  private int inputCost(
      Contents state, Port port, int value, int location, long locked, boolean isHome) {
    // A pair that must be aligned starts at an even cell; of other memory that is not known.
    if (port.aligned()
        && (Values.isMemory(location) || (location - routes.units - port.part()) % 2 != 0)) {
      return Routes.FAR;
    } else if (value == Values.NONE || now.valueAt(state, location) == value) {
      return 0;
    } else if (routes.isScratch(location)) {
      return Abi.holds(locked, location)
          ? Routes.FAR
          : now.distance(state, value, location) + now.loss(state, location, now.step);
    }
    for (Version version : now.at(location)) {
      if (version.value == value && now.lives(version, now.step) && !version.isCopy) {
        return now.distance(state, value, location) * 7 / 8;
      }
    }
    return isHome && now.valueAt(state, location) == Values.NONE && Abi.holds(routes.lent, location)
        ? now.distance(state, value, location)
        : Routes.FAR;
  }

  /** Null if some operand has no seat, or if there is no choice of that rank. */
  @Nullable Seats choose(
      Contents state, Use use, int until, List<Goal> also, long locked, int rank) {
    Pattern pattern = use.pattern();
    var seats =
        new Seats(
            new int[use.inputs().length],
            new int[use.outputs().length],
            use.immediates().clone(),
            0);
    int total = routes.target.cost(pattern);
    Arrays.fill(seats.inputs, Abi.NONE);
    System.arraycopy(use.places(), 0, seats.results, 0, use.places().length);
    int skipped = rank;
    for (Port group : routes.groups(pattern)) {
      int best = Abi.NONE;
      int second = Abi.NONE;
      int bestCost = Routes.FAR;
      int secondCost = Routes.FAR;
      for (int choice : choices(use, group)) {
        int cost = cost(state, use, group, choice, seats, until, also, locked);
        if (cost < bestCost) {
          second = best;
          secondCost = bestCost;
          best = choice;
          bestCost = cost;
        } else if (cost < secondCost && choice != best) {
          second = choice;
          secondCost = cost;
        }
      }
      if (skipped > 0 && second != Abi.NONE && bestCost > 0) {
        best = second;
        bestCost = secondCost;
        skipped--;
      }
      if (best == Abi.NONE) {
        return null;
      }
      total += bestCost;
      seat(pattern.inputs(), seats.inputs, group, best);
      seat(pattern.results(), seats.results, group, best);
      if (group.isMemory()) {
        seats.immediates[group.address()] = values.addressOf(best);
      }
    }
    return skipped > 0 ? null : new Seats(seats.inputs, seats.results, seats.immediates, total);
  }

  private void seat(List<Port> ports, int[] locations, Port group, int choice) {
    for (int index = 0; index < ports.size(); index++) {
      if (ports.get(index).group() == group.group()) {
        locations[index] = locate(ports.get(index), choice);
      }
    }
  }

  private int cost(
      Contents state,
      Use use,
      Port group,
      int choice,
      Seats seats,
      int until,
      List<Goal> also,
      long locked) {
    Pattern pattern = use.pattern();
    int cost = 0;
    for (int index = 0; index < pattern.results().size() && cost < Routes.FAR; index++) {
      Port port = pattern.results().get(index);
      if (port.group() == group.group()) {
        cost += resultCost(state, use, index, locate(port, choice), seats, until, locked);
      }
    }
    for (int index = 0; index < pattern.inputs().size() && cost < Routes.FAR; index++) {
      Port port = pattern.inputs().get(index);
      if (port.group() != group.group()) {
        continue;
      }
      int location = locate(port, choice);
      int value = use.inputs()[index];
      boolean isTied = false;
      for (int result = 0; result < pattern.results().size(); result++) {
        isTied |= port.isSameAs(pattern.results().get(result));
        cost +=
            pattern.writesEarly()
                    && seats.results[result] == location
                    && !port.isSameAs(pattern.results().get(result))
                ? Routes.FAR
                : 0;
      }
      for (int other = 0; other < seats.inputs.length; other++) {
        cost +=
            seats.inputs[other] == location && differ(use.inputs()[other], value) ? Routes.FAR : 0;
      }
      for (Goal goal : also) {
        cost += goal.location() == location && differ(goal.value(), value) ? Routes.FAR : 0;
      }
      boolean isOwnSource =
          !isTied
              && pattern.tree().op() == Op.COPY
              && index < use.places().length
              && use.places()[index] == location;
      cost +=
          location == Abi.NONE || isOwnSource
              ? Routes.FAR
              : inputCost(state, port, value, location, locked, isTied);
    }
    return cost;
  }

  private static boolean differ(int a, int b) {
    return a != b && a != Values.NONE && b != Values.NONE;
  }

  private int resultCost(
      Contents state, Use use, int index, int location, Seats seats, int until, long locked) {
    int place = use.places()[index];
    int home = use.homes()[index];
    if (location == Abi.NONE
        || place != Abi.NONE && place != location
        || use.pattern().writesEarly() && Moment.contains(seats.inputs, location)) {
      return Routes.FAR;
    }
    for (int other = 0; other < seats.results.length; other++) {
      if (other != index && seats.results[other] == location) {
        return Routes.FAR;
      }
    }
    if (!routes.isScratch(location)) {
      return location == home || location == place ? 0 : Routes.FAR;
    }
    int onward =
        home == Abi.NONE ? 0 : routes.distance(routes.kindOf(location), routes.kindOf(home));
    return Abi.holds(locked, location) || onward >= Routes.FAR
        ? Routes.FAR
        : now.loss(state, location, until) + onward / 4;
  }
}
