package dev.opwright.isa.logic;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Proves that two behaviours do the same, whatever the state. Cycles do not count. */
public final class Equivalence {
  private static final int MAX_NODES = 20_000;

  private Equivalence() {}

  /** False also where no proof is found. */
  public static boolean holds(Behaviour a, Behaviour b) {
    if (a.body().equals(b.body())) {
      return true;
    }
    try {
      SymbolicExecutor.Outcome one = new SymbolicExecutor(MAX_NODES).run(a.body());
      SymbolicExecutor.Outcome other = new SymbolicExecutor(MAX_NODES).run(b.body());
      return agree(one.normal(), other.normal())
          && one.traps().keySet().equals(other.traps().keySet())
          && one.traps().keySet().stream()
              .allMatch(name -> agree(one.traps().get(name), other.traps().get(name)));
    } catch (SymbolicExecutor.TooLarge | Gates.TooHard _) {
      return false;
    }
  }

  private static boolean agree(@Nullable SymbolicState a, @Nullable SymbolicState b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    var places = new ArrayList<Expr>();
    for (SymbolicState state : List.of(a, b)) {
      state.writes().forEach(it -> places.add(new Expr.Read(it.register(), it.index())));
    }
    List<Expr> ones = effects(a, places);
    List<Expr> others = effects(b, places);
    boolean same = ones.size() == others.size() && Prover.equal(a.when(), b.when(), Exprs.TRUE);
    for (int at = 0; same && at < ones.size(); at++) {
      Expr one = Exprs.resize(ones.get(at), 64, false);
      same = Prover.equal(one, Exprs.resize(others.get(at), 64, false), a.when());
    }
    return same;
  }

  /** All that can be seen of an ending, as numbers. */
  private static List<Expr> effects(SymbolicState state, List<Expr> places) {
    var all = new ArrayList<>(places.stream().map(state::value).toList());
    for (Stmt.Control control : Stmt.Control.values()) {
      all.add(state.asks(control));
    }
    var jump =
        Objects.requireNonNullElse(
            state.jump(), new SymbolicState.Jump(Exprs.FALSE, Exprs.FALSE, Exprs.FALSE));
    all.addAll(
        List.of(jump.when(), only(jump.when(), jump.target()), only(jump.when(), jump.delayed())));
    for (SymbolicState.Access it : state.accesses()) {
      long kind = (it.memory().index() * 2L + (it.store() ? 1 : 0)) << 8 | it.value().width();
      all.addAll(List.of(Exprs.constant(64, kind), it.when()));
      all.addAll(List.of(only(it.when(), it.address()), only(it.when(), it.value())));
    }
    return all;
  }

  private static Expr only(Expr when, Expr value) {
    return Exprs.binary(BinaryOp.AND, value, Exprs.resize(when, value.width(), true));
  }
}
