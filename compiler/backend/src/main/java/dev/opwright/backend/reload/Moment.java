package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Where values can be found, and which are still needed, at one step of a block. */
final class Moment {
  private static final Version[] NO_VERSIONS = {};

  final Routes routes;
  final Values values;

  /** The versions from before this step exist. */
  int defined;

  /** The versions that this step or a later one reads can be read. */
  int step;

  /** Values that are needed although no version has them. */
  final List<Integer> kept = new ArrayList<>();

  /** Whether the code runs so often that more ways to do it are worth trying. */
  boolean isThorough;

  /** Whether even the ways that look bad are tried, since the others have led nowhere. */
  boolean isExhaustive;

  private static final int BUCKETS = 64;

  /** Hash tables of the versions. */
  private final Version[][] byValue = new Version[BUCKETS][];

  private final Version[][] byHome = new Version[BUCKETS][];

  Moment(Routes routes, Values values) {
    this.routes = routes;
    this.values = values;
  }

  /** Takes the versions that are alive around the step at hand, so that lookups stay short. */
  void look(Collection<Version> alive) {
    Arrays.fill(byValue, NO_VERSIONS);
    Arrays.fill(byHome, NO_VERSIONS);
    for (Version version : alive) {
      file(byValue, version.value >> 1, version);
      file(byHome, version.home, version);
    }
  }

  private static void file(Version[][] table, int key, Version version) {
    Version[] bucket = Arrays.copyOf(table[key & BUCKETS - 1], table[key & BUCKETS - 1].length + 1);
    bucket[bucket.length - 1] = version;
    table[key & BUCKETS - 1] = bucket;
  }

  Version[] having(int value) {
    Version[] bucket = byValue[value >> 1 & BUCKETS - 1];
    for (Version version : bucket) {
      if (version.value != value) {
        return only(bucket, it -> it.value == value);
      }
    }
    return bucket;
  }

  Version[] at(int home) {
    Version[] bucket = byHome[home & BUCKETS - 1];
    for (Version version : bucket) {
      if (version.home != home) {
        return only(bucket, it -> it.home == home);
      }
    }
    return bucket;
  }

  private static Version[] only(Version[] bucket, Predicate<Version> test) {
    var kept = new Version[bucket.length];
    int count = 0;
    for (Version version : bucket) {
      kept[count] = version;
      count += test.test(version) ? 1 : 0;
    }
    return Arrays.copyOf(kept, count);
  }

  /** Whether a version exists, and a step from some one on reads it. */
  boolean lives(Version version, int from) {
    return version.from < defined && version.to >= from;
  }

  boolean isAtHome(Contents state, Version version, int from) {
    return version.home != Abi.NONE && lives(version, from) && !state.isAway(version);
  }

  int valueAt(Contents state, int location) {
    if (routes.isScratch(location)) {
      return state.held()[location];
    }
    for (Version version : at(location)) {
      if (isAtHome(state, version, step)) {
        return version.value;
      }
    }
    return location >= 0 && location < routes.units ? state.held()[location] : Values.NONE;
  }

  boolean isNeeded(int value, int from) {
    for (Version version : having(value)) {
      if (!version.isCopy && lives(version, from)) {
        return true;
      }
    }
    return !kept.isEmpty() && kept.contains(value);
  }

  /** Whether a value can still be had from a step on, once some locations are overwritten. */
  boolean survives(Contents state, int value, int from, long lost, int[] lostHomes) {
    if (values.literal(value) != null
        || state.find(value, lost | routes.deadEnds) != Abi.NONE
        || state.find(value ^ 1, lost) != Abi.NONE) {
      return true;
    }
    for (Version version : having(value)) {
      if (isAtHome(state, version, from) && !contains(lostHomes, version.home)) {
        return true;
      }
    }
    return false;
  }

  static boolean contains(int[] all, int one) {
    for (int each : all) {
      if (each == one) {
        return true;
      }
    }
    return false;
  }

  /** What it would cost to bring a value to a location, if nothing were in the way. */
  int distance(Contents state, int value, int location) {
    int kind = routes.kindOf(location);
    int best = values.literal(value) != null ? routes.distance(routes.literal, kind) : Routes.FAR;
    int[] held = state.held();
    for (int at = 0; at < held.length; at++) {
      if (held[at] == value) {
        best = Math.min(best, at == location ? 0 : routes.distance(routes.kindOf(at), kind));
      }
    }
    for (Version version : having(value)) {
      if (isAtHome(state, version, step)) {
        best =
            Math.min(
                best,
                version.home == location ? 0 : routes.distance(routes.kindOf(version.home), kind));
      }
    }
    return best;
  }

  /** The same for each kind of location; 0 where one of that kind has the value. */
  int[] distances(Contents state, int value) {
    int[] best = new int[routes.literal];
    Arrays.fill(best, Routes.FAR);
    if (values.literal(value) != null) {
      shorten(best, routes.literal);
    }
    for (int at = 0; at < state.held().length; at++) {
      if (state.held()[at] == value) {
        shorten(best, routes.kindOf(at));
      }
    }
    for (Version version : having(value)) {
      if (isAtHome(state, version, step)) {
        shorten(best, routes.kindOf(version.home));
      }
    }
    return best;
  }

  private void shorten(int[] best, int source) {
    for (int kind = 0; kind < best.length; kind++) {
      best[kind] = kind == source ? 0 : Math.min(best[kind], routes.distance(source, kind));
    }
  }

  /** What it would cost to lose what a scratch location holds. */
  int loss(Contents state, int location, int from) {
    int value = routes.isScratch(location) ? state.held()[location] : Values.NONE;
    int unit = routes.target.unitCost();
    if (value == Values.NONE) {
      return 0;
    } else if (!isNeeded(value, from)) {
      return location == routes.abi.keptZero() ? unit : 1;
    }
    return survives(state, value, from, 1L << location, Code.NONE) ? unit / 2 : 2 * unit;
  }

  /**
   * A state's cost with what it still owes, less what it has in hand.
   *
   * @param debt in eighths, how much of the way home counts for a value that leaves the block
   */
  int score(Contents state, int end, int debt) {
    int score = 8 * state.cost();
    for (Version version : state.away()) {
      if (version.home != Abi.NONE) {
        int way =
            Math.min(distance(state, version.value, version.home), 8 * routes.target.unitCost());
        score += way * (version.to >= end || Values.isMemory(version.home) ? debt : 2);
      }
    }
    for (int at : routes.scratch) {
      int value = state.held()[at];
      if (value != Values.NONE && at < routes.units) {
        score -=
            isNeeded(value, step) && state.find(value, 0) == at ? 2 * routes.target.unitCost() : 2;
      }
    }
    return score;
  }

  boolean holds(Contents state, Goal goal) {
    return valueAt(state, goal.location()) == goal.value();
  }
}
