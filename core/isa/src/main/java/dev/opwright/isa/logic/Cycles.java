package dev.opwright.isa.logic;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Behaviour.CycleRange;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exact range of an instruction's cycles, counts that are computed as it runs included. */
public final class Cycles {
  private static final int MAX_NODES = 100_000;

  private Cycles() {}

  /** Null if no fields are {@code legal}, or the range is too hard to find. */
  public static @Nullable CycleRange range(Behaviour code, Expr legal) {
    try {
      return solved(code, legal);
    } catch (Gates.TooHard | SymbolicExecutor.TooLarge _) {
      return null;
    }
  }

  private static @Nullable CycleRange solved(Behaviour code, Expr legal) {
    List<Stmt> counts =
        Stmt.all(code.body()).stream().filter(Stmt.Cycles.class::isInstance).toList();
    boolean plain = counts.isEmpty() || counts.equals(code.body().subList(0, 1));
    SymbolicExecutor.Outcome outcome =
        new SymbolicExecutor(MAX_NODES).run(plain ? counts : code.body());

    Expr cycles = outcome.normal() == null ? Exprs.constant(64, 0) : outcome.normal().cycles();
    for (SymbolicState end : outcome.traps().values()) {
      cycles = Exprs.select(end.when(), end.cycles(), cycles);
    }
    if (byOneTest(cycles) instanceof CycleRange range) {
      return range;
    }
    Long least = Prover.least(cycles, legal);
    Long most = Prover.least(Exprs.not(cycles), legal);
    return least == null || most == null ? null : new CycleRange(least, ~most);
  }

  /** The usual case, which needs no solver: a constant, plus one of two that the state chooses. */
  private static @Nullable CycleRange byOneTest(Expr count) {
    if (count instanceof Expr.Binary(var op, var left, Expr.Const more, int width)
        && op == BinaryOp.ADD
        && width == 64) {
      return byOneTest(left) instanceof CycleRange it
          ? new CycleRange(it.least() + more.value(), it.most() + more.value())
          : null;
    } else if (count instanceof Expr.Extend(var of, _, boolean signed) && !signed) {
      return of.width() == 1 && !Formulas.usesField(of) ? new CycleRange(0, 1) : byOneTest(of);
    }
    return count instanceof Expr.Select(var test, Expr.Const a, Expr.Const b, _)
            && !Formulas.usesField(test)
        ? new CycleRange(Math.min(a.value(), b.value()), Math.max(a.value(), b.value()))
        : null;
  }
}
