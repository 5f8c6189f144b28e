package dev.opwright.testing.vectors;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the paths that directed vectors aim at, for tools that watch real runs. */
public final class CodePath {
  private static final int MAX_SPELLED = 12;

  private final Probe goal;
  private final Predicate<Probe> refuter;

  private CodePath(Probe goal, Predicate<Probe> refuter) {
    this.goal = goal;
    this.refuter = refuter;
  }

  /** The paths of a form's step. */
  public static List<CodePath> of(Processor processor, Form form, Behaviour own, Core core) {
    var solver = new Refuter(processor, form, core);
    return paths(
        core.stepOf(own), slot -> form.variant().slots().get(slot).name(), solver::refutes);
  }

  /** The paths of code that is no instruction. None is proved impossible. */
  public static List<CodePath> of(Behaviour event) {
    return paths(event, _ -> "", _ -> false);
  }

  private static List<CodePath> paths(
      Behaviour code, IntFunction<String> names, Predicate<Probe> refuter) {
    UnaryOperator<Expr> spelledOut = shortLocals(code.body());
    return Goals.paths(
            code.body(), condition -> BehaviourText.of(spelledOut.apply(condition), names))
        .stream()
        .map(goal -> new CodePath(goal, refuter))
        .toList();
  }

  /**
   * Replaces each local that is set once to a short formula, since its number tells nobody much.
   */
  private static UnaryOperator<Expr> shortLocals(List<Stmt> body) {
    var values = new HashMap<Expr, Expr>();
    var assigned = new HashSet<Expr>();
    for (Stmt stmt : Stmt.all(body)) {
      if (stmt instanceof Stmt.Set(var local, var value)) {
        if (assigned.add(local) && Formulas.size(value, MAX_SPELLED) <= MAX_SPELLED) {
          values.put(local, value);
        } else {
          values.remove(local);
        }
      }
    }
    return condition -> Formulas.substitute(condition, leaf -> values.getOrDefault(leaf, leaf));
  }

  /** Makes a form's solver when it is first needed. */
  private static final class Refuter {
    private final Supplier<StepModel> model;
    private @Nullable ProbeSolver solver;

    Refuter(Processor processor, Form form, Core core) {
      model = () -> new StepModel(processor, form, core);
    }

    boolean refutes(Probe goal) {
      if (solver == null) {
        solver = new ProbeSolver(model.get(), true);
      }
      return !solver.isSpent()
          && solver.solve(solver.condition(goal), Exprs.TRUE) == ProbeSolver.None.PROVED;
    }
  }

  /** The conditions that hold on it, each in brackets. */
  public String text() {
    String text = goal.text().get();
    return goal.site() == null ? text.substring(text.indexOf('[')) : "[" + text + "]";
  }

  /** Whether the solver proves that no run can take it. */
  public boolean isImpossible() {
    return refuter.test(goal);
  }

  /** {@code turns} says for each {@code if} of a run, in order, whether its condition held. */
  public boolean isTakenBy(BitSet turns) {
    return follow(goal.body(), turns, IntStream.iterate(0, at -> at + 1).iterator()) == End.REACHED;
  }

  private enum End {
    REACHED,
    MISSED,
    GOES_ON
  }

  private End follow(List<Stmt> block, BitSet turns, PrimitiveIterator.OfInt next) {
    for (Stmt stmt : block) {
      if (stmt == Probe.REACHED) {
        return End.REACHED;
      } else if (stmt instanceof Stmt.Trap || stmt == Stmt.Control.STOP) {
        return End.MISSED;
      } else if (stmt instanceof Stmt.If(var condition, var then, var otherwise)) {
        boolean taken = turns.get(next.nextInt());
        // The goal of one arm is a test that stands before its `if`, and that no run has met.
        if (goal.site() instanceof Stmt.If site
            && !then.isEmpty()
            && then.getFirst() == Probe.REACHED) {
          return taken == (condition == site.condition()) ? End.REACHED : End.MISSED;
        }
        End end = follow(taken ? then : otherwise, turns, next);
        if (end != End.GOES_ON) {
          return end;
        }
      }
    }
    return End.GOES_ON;
  }
}
