package dev.opwright.isa.logic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;
import org.sat4j.specs.TimeoutException;

/** Gates as clauses for the SAT solver. A value is a literal: negative for a negation. */
public final class Solver implements Gates {
  /** Conflicts, not seconds, so that an answer is the same on every machine. */
  private static final int CONFLICTS_PER_QUESTION = 20_000;

  private final ISolver sat = SolverFactory.newDefault();
  private final Map<Long, Integer> conjunctions = new HashMap<>();
  private final Map<Long, Integer> differences = new HashMap<>();
  private final int conflicts;
  private final int truth;
  private boolean[] model = new boolean[0];

  public Solver() {
    this(CONFLICTS_PER_QUESTION);
  }

  /** With another budget for each question. */
  public Solver(int conflicts) {
    this.conflicts = conflicts;
    truth = fresh();
    clause(truth);
  }

  /** Unconstrained bits. */
  public int[] variables(int count) {
    int[] bits = new int[count];
    Arrays.setAll(bits, _ -> fresh());
    return bits;
  }

  @Override
  public int constant(boolean value) {
    return value ? truth : -truth;
  }

  @Override
  public int not(int a) {
    return -a;
  }

  @Override
  public int and(int a, int b) {
    if (a == -truth || b == -truth || a == -b) {
      return -truth;
    }
    if (a == truth || b == truth || a == b) {
      return a == truth ? b : a;
    }
    return conjunctions.computeIfAbsent(
        key(a, b),
        _ -> {
          int out = fresh();
          clause(-out, a);
          clause(-out, b);
          clause(out, -a, -b);
          return out;
        });
  }

  @Override
  public int xor(int a, int b) {
    if (a < 0 || b < 0) {
      return a < 0 ? -xor(-a, b) : -xor(a, -b);
    }
    if (a == b || a == truth || b == truth) {
      return a == truth ? -b : b == truth ? -a : -truth;
    }
    return differences.computeIfAbsent(
        key(a, b),
        _ -> {
          int out = fresh();
          clause(-out, a, b);
          clause(-out, -a, -b);
          clause(out, -a, b);
          clause(out, a, -b);
          return out;
        });
  }

  /** An odd factor keeps keys distinct, and spreads those of neighbouring gates over the table. */
  private static long key(int a, int b) {
    return ((long) Math.min(a, b) << 32 | Math.max(a, b) & 0xffffffffL) * 0x9E3779B97F4A7C15L;
  }

  /** The literals that say that {@code bits} are {@code value}. */
  public static List<Integer> being(int[] bits, long value) {
    var literals = new ArrayList<Integer>();
    for (int at = 0; at < bits.length; at++) {
      literals.add((value >>> at & 1) != 0 ? bits[at] : -bits[at]);
    }
    return literals;
  }

  /**
   * Whether all the literals can hold at once. If so, {@link #valueOf} reads that solution.
   *
   * @throws Gates.TooHard if the budget runs out
   */
  public boolean satisfiable(List<Integer> assumed) {
    int[] literals = assumed.stream().mapToInt(Integer::intValue).distinct().toArray();
    if (Arrays.stream(literals).map(Math::abs).distinct().count() < literals.length) {
      return false;
    }
    try {
      sat.setTimeoutOnConflicts(conflicts);
      if (!sat.isSatisfiable(new VecInt(literals))) {
        return false;
      }
    } catch (TimeoutException _) {
      throw new TooHard();
    }
    model = new boolean[sat.nVars() + 1];
    for (int literal : sat.model()) {
      model[Math.abs(literal)] = literal > 0;
    }
    return true;
  }

  /** The value of some bits in the last solution. */
  public long valueOf(int[] bits) {
    long value = 0;
    for (int at = 0; at < bits.length; at++) {
      value |= holds(bits[at]) ? 1L << at : 0;
    }
    return value;
  }

  /**
   * Moves from the last solution to the one in which {@code bits} are least, and adds to {@code
   * assumed} what keeps them so.
   */
  public void minimise(int[] bits, List<Integer> assumed) {
    for (int at = bits.length - 1; at >= 0; at--) {
      assumed.add(-bits[at]);
      if (holds(bits[at]) && !satisfiable(assumed)) {
        assumed.set(assumed.size() - 1, bits[at]);
      }
    }
  }

  private boolean holds(int literal) {
    return model[Math.abs(literal)] == literal > 0;
  }

  private int fresh() {
    int variable = sat.nextFreeVarId(true);
    sat.registerLiteral(variable);
    return variable;
  }

  private void clause(int... literals) {
    try {
      sat.addClause(new VecInt(literals));
    } catch (ContradictionException e) {
      throw new IllegalStateException("a gate's definition cannot contradict", e);
    }
  }
}
