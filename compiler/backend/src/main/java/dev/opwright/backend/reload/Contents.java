package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One state of the search: what the scratch registers and the flags hold after some code.
 *
 * @param held by location, a value or {@link Values#NONE}
 * @param away the versions that are not at home
 */
record Contents(int[] held, Version[] away, int cost, @Nullable Emitted code) {
  /** The code so far, last first. */
  record Emitted(Code code, @Nullable Emitted before) {}

  static Contents empty(int locations) {
    int[] held = new int[locations];
    Arrays.fill(held, Values.NONE);
    return new Contents(held, new Version[0], 0, null);
  }

  boolean isAway(Version version) {
    for (Version other : away) {
      if (other == version) {
        return true;
      }
    }
    return false;
  }

  /** A location that holds a value, outside a set; or {@link Abi#NONE}. */
  int find(int value, long except) {
    for (int at = 0; at < held.length; at++) {
      if (held[at] == value && !Abi.holds(except, at)) {
        return at;
      }
    }
    return Abi.NONE;
  }

  Contents withAway(Version version) {
    if (isAway(version)) {
      return this;
    }
    Version[] more = Arrays.copyOf(away, away.length + 1);
    more[away.length] = version;
    return new Contents(held, more, cost, code);
  }

  Contents keepingAway(Predicate<Version> test) {
    int count = 0;
    Version[] kept = away.clone();
    for (Version version : away) {
      kept[count] = version;
      count += test.test(version) ? 1 : 0;
    }
    return count == away.length ? this : new Contents(held, Arrays.copyOf(kept, count), cost, code);
  }

  Contents with(int[] otherHeld) {
    return new Contents(otherHeld, away, cost, code);
  }

  Contents then(Code more, int moreCost) {
    return new Contents(held, away, cost + moreCost, new Emitted(more, code));
  }

  /** The same state, with no code behind it. */
  Contents afresh() {
    return new Contents(held, away, 0, null);
  }

  boolean isLike(Contents other) {
    if (!Arrays.equals(held, other.held) || away.length != other.away.length) {
      return false;
    }
    for (Version version : away) {
      if (!other.isAway(version)) {
        return false;
      }
    }
    return true;
  }

  List<Code> toList() {
    var list = new ArrayList<Code>();
    for (Emitted at = code; at != null; at = at.before) {
      list.add(at.code);
    }
    Collections.reverse(list);
    return list;
  }

  /** Notes that the versions which wanted a value in a location are at home. */
  Contents arrived(Goal goal) {
    return keepingAway(it -> it.home != goal.location() || it.value != goal.value());
  }
}
