package dev.opwright.isa.behaviour;

import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a behaviour on unknowns. Branches are merged into conditional values, so the work grows with
 * the code and not with its paths. The result is exact, also where two indexes may name one
 * register: after {@code x[d] = 1}, {@code x[s]} is {@code s == d ? 1 : x[s]}.
 *
 * <p>A subclass may name the unknowns, and may decide conditions.
 */
public class SymbolicExecutor {
  /** The first id of the locals that stand for loaded values. */
  public static final int FIRST_LOAD = 1 << 30;

  /**
   * The ways in which a behaviour ends. The {@link SymbolicState#when} of exactly one holds.
   *
   * @param normal at its end or at a {@code stop}; null if it always traps
   * @param traps what has happened by the time of each trap, by its name
   */
  public record Outcome(@Nullable SymbolicState normal, Map<String, SymbolicState> traps) {}

  /** Thrown when a formula has more nodes than the limit. */
  public static final class TooLarge extends RuntimeException {
    TooLarge() {
      super(null, null, false, false);
    }
  }

  private final int maxNodes;
  private int loads;

  public SymbolicExecutor(int maxNodes) {
    this.maxNodes = maxNodes;
  }

  /** What stands for a field, an address, a local that is not set, or a register at the start. */
  protected Expr input(Expr leaf) {
    return leaf;
  }

  /** What a read gives after some writes, for a subclass that knows which indexes differ. */
  protected @Nullable Expr reread(Register register, Expr index, List<Stmt.Write> writes) {
    return null;
  }

  /** What stands for the value of the next load. */
  protected Expr loaded(int width) {
    return new Expr.Local(FIRST_LOAD + loads++, width);
  }

  /**
   * Sees every condition, among them whether two indexes are equal and whether an element can be
   * written. Whoever gives a constant for one has a result that holds only where that is so.
   */
  protected Expr assume(Expr condition) {
    return condition;
  }

  /** The state in which nothing has happened. */
  public final SymbolicState start() {
    return new SymbolicState(this);
  }

  public final Outcome run(List<Stmt> body) {
    return run(body, start());
  }

  /** Goes on from a state, such as the end of the instruction before, and leaves it unchanged. */
  public final Outcome run(List<Stmt> body, SymbolicState from) {
    var stops = new ArrayList<SymbolicState>();
    var traps = new LinkedHashMap<String, SymbolicState>();
    SymbolicState normal = run(body, from.copy(), stops, traps);
    for (SymbolicState stop : stops) {
      normal = normal == null ? stop : union(normal, stop);
    }
    if (normal != null && traps.isEmpty()) {
      normal.when = from.when;
    }
    return new Outcome(normal, traps);
  }

  /** Gives null if no path reaches the end of the block. */
  private @Nullable SymbolicState run(
      List<Stmt> block,
      SymbolicState start,
      List<SymbolicState> stops,
      Map<String, SymbolicState> traps) {
    SymbolicState state = start;
    for (Stmt stmt : block) {
      if (stmt instanceof Stmt.Trap(String name)) {
        traps.merge(name, state, this::union);
        return null;
      } else if (stmt == Stmt.Control.STOP) {
        stops.add(state);
        return null;
      } else if (stmt instanceof Stmt.If branch) {
        state = branch(branch, state, stops, traps);
        if (state == null) {
          return null;
        }
      } else {
        state.apply(stmt);
      }
    }
    return state;
  }

  private @Nullable SymbolicState branch(
      Stmt.If branch,
      SymbolicState state,
      List<SymbolicState> stops,
      Map<String, SymbolicState> traps) {
    Expr condition = assume(state.value(branch.condition()));
    if (condition instanceof Expr.Const known) {
      return run(known.value() != 0 ? branch.then() : branch.otherwise(), state, stops, traps);
    }
    Expr before = state.when;
    Expr taken = Exprs.and(before, condition);
    Expr notTaken = Exprs.and(before, Exprs.not(condition));
    SymbolicState then = state.copy();
    then.when = taken;
    state.when = notTaken;
    then = run(branch.then(), then, stops, traps);
    SymbolicState otherwise = run(branch.otherwise(), state, stops, traps);
    if (then == null || otherwise == null) {
      return then == null ? otherwise : then;
    }
    otherwise.merge(condition, then);
    otherwise.when =
        then.when == taken && otherwise.when == notTaken
            ? before
            : bounded(Exprs.binary(BinaryOp.OR, then.when, otherwise.when));
    return otherwise;
  }

  private SymbolicState union(SymbolicState one, SymbolicState other) {
    one.merge(other.when, other);
    one.when = bounded(Exprs.binary(BinaryOp.OR, one.when, other.when));
    return one;
  }

  final Expr bounded(Expr expr) {
    if (maxNodes < Integer.MAX_VALUE && Formulas.size(expr, maxNodes) > maxNodes) {
      throw new TooLarge();
    }
    return expr;
  }
}
