package dev.opwright.isa.logic;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Binary decision diagrams: sets of bit strings in which equal sets are the same integer. */
public final class Diagrams implements Gates {
  public static final int NONE = 0;
  public static final int ALL = 1;

  /** The most nodes, and the most remembered results; both fit in 20 bits. */
  private static final int MAX_NODES = 1 << 20;

  private int[] variable = {Integer.MAX_VALUE, Integer.MAX_VALUE};
  private int[] low = {NONE, ALL};
  private int[] high = {NONE, ALL};
  private int count = 2;
  private final Map<Long, Integer> nodes = new HashMap<>();
  private final Map<Long, Integer> results = new HashMap<>();

  /** The strings in which one bit is set. */
  public int variable(int position) {
    return node(position, NONE, ALL);
  }

  @Override
  public int constant(boolean value) {
    return value ? ALL : NONE;
  }

  @Override
  public int not(int a) {
    return choose(a, NONE, ALL);
  }

  @Override
  public int and(int a, int b) {
    return choose(a, b, NONE);
  }

  @Override
  public int or(int a, int b) {
    return choose(a, ALL, b);
  }

  @Override
  public int xor(int a, int b) {
    return choose(a, not(b), b);
  }

  @Override
  public int choose(int condition, int then, int otherwise) {
    if (condition == ALL || then == otherwise) {
      return then;
    }
    if (condition == NONE) {
      return otherwise;
    }
    if (then == ALL && otherwise == NONE) {
      return condition;
    }
    long key = key(condition, then, otherwise);
    Integer known = results.get(key);
    if (known != null) {
      return known;
    }
    if (results.size() >= MAX_NODES) {
      throw new TooHard();
    }
    int top = Math.min(variable[condition], Math.min(variable[then], variable[otherwise]));
    int clear = choose(whenClear(condition, top), whenClear(then, top), whenClear(otherwise, top));
    int set = choose(whenSet(condition, top), whenSet(then, top), whenSet(otherwise, top));
    int result = node(top, clear, set);
    results.put(key, result);
    return result;
  }

  /** The set bits of the least member of a set that is not empty. */
  public BitSet example(int set) {
    var bits = new BitSet();
    for (int at = set; at != ALL; at = low[at] != NONE ? low[at] : high[at]) {
      bits.set(variable[at], low[at] == NONE);
    }
    return bits;
  }

  /** The share of all bit strings that are in a set. */
  public double share(int set) {
    return share(set, new HashMap<>(Map.of(NONE, 0.0, ALL, 1.0)));
  }

  private double share(int set, Map<Integer, Double> known) {
    Double share = known.get(set);
    if (share == null) {
      share = (share(low[set], known) + share(high[set], known)) / 2;
      known.put(set, share);
    }
    return share;
  }

  private int whenClear(int set, int position) {
    return variable[set] == position ? low[set] : set;
  }

  private int whenSet(int set, int position) {
    return variable[set] == position ? high[set] : set;
  }

  private int node(int position, int clear, int set) {
    if (clear == set) {
      return clear;
    }
    Integer known = nodes.putIfAbsent(key(position, clear, set), count);
    if (known != null) {
      return known;
    }
    if (count == MAX_NODES) {
      throw new TooHard();
    }
    if (count == variable.length) {
      variable = Arrays.copyOf(variable, count * 2);
      low = Arrays.copyOf(low, count * 2);
      high = Arrays.copyOf(high, count * 2);
    }
    variable[count] = position;
    low[count] = clear;
    high[count] = set;
    return count++;
  }

  // Multiplying by an odd constant keeps keys distinct and spreads their hash codes.
  private static long key(int a, int b, int c) {
    return ((long) a << 40 | (long) b << 20 | c) * 0x9E3779B97F4A7C15L;
  }
}
