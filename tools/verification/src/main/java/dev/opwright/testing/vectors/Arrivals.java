package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state in which a step arrives at each of its statements. Asking only whether a probe takes
 * effect there is far cheaper than comparing whole steps, and settles most probes.
 */
final class Arrivals {
  private static final List<Stmt> END = List.of(new Stmt.Trap("end"));

  private final StepModel model;
  private final SymbolicExecutor executor;
  private final Map<Stmt, List<SymbolicState>> states = new IdentityHashMap<>();
  private int source;

  Arrivals(StepModel model, SymbolicExecutor executor) {
    this.model = model;
    this.executor = executor;
    walk(Stmt.flatMap(model.marked, this::onRegisters), executor.start());
  }

  private List<Stmt> onRegisters(Stmt stmt) {
    return switch (stmt) {
      case Stmt.Write(var register, _, Expr.Const slot) when register.equals(Effects.SOURCE) -> {
        source = (int) slot.value();
        yield List.of();
      }
      case Stmt.Load(var local, _, _) ->
          List.of(new Stmt.Set(local, new Expr.Field(source, local.width())));
      case Stmt.Control control -> control == Stmt.Control.STOP ? END : List.of();
      case Stmt.Store _, Stmt.Jump _, Stmt.Cycles _ -> List.of();
      default -> List.of(stmt);
    };
  }

  private void walk(List<Stmt> block, @Nullable SymbolicState start) {
    SymbolicState state = start;
    for (Stmt stmt : block) {
      if (state == null) {
        return;
      } else if (stmt instanceof Stmt.Write(var register, _, Expr.Const site)
          && register.equals(Effects.VISIT)) {
        states
            .computeIfAbsent(model.sites.get((int) site.value()), _ -> new ArrayList<>())
            .add(state);
        continue;
      } else if (stmt instanceof Stmt.If(var condition, var then, var otherwise)) {
        walk(then, after(new Stmt.If(condition, List.of(), END), state));
        walk(otherwise, after(new Stmt.If(condition, END, List.of()), state));
      }
      state = after(stmt, state);
    }
  }

  private @Nullable SymbolicState after(Stmt stmt, SymbolicState state) {
    return executor.run(List.of(stmt), state).normal();
  }

  /** When a statement is reached with a condition holding. */
  Expr when(Stmt site, Expr condition) {
    Expr holds = Exprs.FALSE;
    for (SymbolicState state : states.getOrDefault(site, List.of())) {
      holds = Exprs.binary(BinaryOp.OR, holds, Exprs.and(state.when(), state.value(condition)));
    }
    return holds;
  }
}
