package dev.opwright.isa.logic;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about one-bit formulas. Fields, locals, addresses and registers are unknowns.
 * Nothing is known of a primitive but that equal formulas agree. Two reads of one element agree,
 * and a hardwired element has its value.
 *
 * <p>Each method throws {@link Gates.TooHard} if the solver's budget runs out.
 */
public final class Prover {
  private final Solver solver;
  private final Map<Expr, int[]> unknowns = new LinkedHashMap<>();
  private final Circuit circuit;

  private Prover(Solver solver) {
    this.solver = solver;
    this.circuit = new Circuit(solver, this::unknown);
  }

  /** Whether a claim holds for all values of its unknowns. */
  public static boolean proves(Expr claim) {
    return example(Exprs.not(claim)) == null;
  }

  /** Whether two formulas are equal wherever {@code given} holds. */
  public static boolean equal(Expr a, Expr b, Expr given) {
    return a.equals(b) || proves(Exprs.binary(BinaryOp.OR, Exprs.not(given), Exprs.equal(a, b)));
  }

  /** Values of the unknowns for which a condition holds; null if there are none. */
  public static @Nullable Map<Expr, Long> example(Expr condition) {
    if (condition instanceof Expr.Const known) {
      return known.value() != 0 ? Map.of() : null;
    }
    return new Prover(new Solver()).find(condition, Exprs.TRUE);
  }

  /** The same within a budget, with values for which {@code preferred} holds too, if any do. */
  public static @Nullable Map<Expr, Long> example(Expr condition, Expr preferred, int conflicts) {
    return Exprs.is(condition, 0)
        ? null
        : new Prover(new Solver(conflicts)).find(condition, preferred);
  }

  private @Nullable Map<Expr, Long> find(Expr condition, Expr preferred) {
    int holds = circuit.bits(condition)[0];
    if (!solver.satisfiable(List.of(holds))) {
      return null;
    }
    if (!Exprs.is(preferred, 1)
        && !solver.satisfiable(List.of(holds, circuit.bits(preferred)[0]))) {
      // Solved again, since the last solution lacks the unknowns that are new.
      var _ = solver.satisfiable(List.of(holds));
    }
    var values = new LinkedHashMap<Expr, Long>();
    unknowns.forEach((leaf, bits) -> values.put(leaf, solver.valueOf(bits)));
    return values;
  }

  /** The least unsigned value of a formula where {@code given} holds; null if it never does. */
  public static @Nullable Long least(Expr formula, Expr given) {
    if (formula instanceof Expr.Const known && !Exprs.is(given, 0)) {
      return known.value();
    }
    var prover = new Prover(new Solver());
    int[] bits = prover.circuit.bits(formula);
    var assumed = new ArrayList<>(List.of(prover.circuit.bits(given)[0]));
    if (!prover.solver.satisfiable(assumed)) {
      return null;
    }
    prover.solver.minimise(bits, assumed);
    return prover.solver.valueOf(bits);
  }

  private int[] unknown(Expr leaf) {
    int[] bits = unknowns.get(leaf);
    if (bits == null) {
      bits = leaf instanceof Expr.Read read ? element(read) : solver.variables(leaf.width());
      unknowns.put(leaf, bits);
    }
    return bits;
  }

  private int[] element(Expr.Read read) {
    Expr index = Exprs.resize(read.index(), 64, false);
    circuit.bits(index); // The reads within the index come first.
    int[] bits = solver.variables(read.width());
    for (Expr other : new ArrayList<>(unknowns.keySet())) {
      if (other instanceof Expr.Read(var register, var at) && register.equals(read.register())) {
        bits = choose(Exprs.equal(index, Exprs.resize(at, 64, false)), other, bits);
      }
    }
    for (var wired : read.register().hardwired().entrySet()) {
      Expr value = Exprs.constant(read.width(), wired.getValue());
      bits = choose(Exprs.equal(index, Exprs.constant(64, wired.getKey())), value, bits);
    }
    Expr count = Exprs.constant(64, read.register().count());
    return choose(
        Exprs.binary(BinaryOp.AT_MOST_UNSIGNED, count, index),
        Exprs.constant(read.width(), 0),
        bits);
  }

  private int[] choose(Expr condition, Expr then, int[] otherwise) {
    int holds = circuit.bits(condition)[0];
    int[] first = circuit.bits(then);
    int[] bits = new int[first.length];
    Arrays.setAll(bits, at -> solver.choose(holds, first[at], otherwise[at]));
    return holds == solver.constant(true) ? first : bits;
  }
}
