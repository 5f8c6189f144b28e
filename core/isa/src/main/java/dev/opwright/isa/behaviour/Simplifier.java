package dev.opwright.isa.behaviour;

import dev.opwright.isa.behaviour.Expr.Local;
import dev.opwright.passes.Pass;
import dev.opwright.passes.PostWalk;
import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tidies a behaviour. Afterwards constants are folded, no branch has a known outcome, and a local
 * remains only if it is used several times or outlives the state that it was computed from.
 */
public final class Simplifier {
  private static final PostWalk<Expr> EXPRESSIONS = Walk.post(Tree.<Expr>ofNodes());

  /** Keeps long chains of locals from becoming one very deep expression. */
  private static final int MAX_INLINED = 200;

  private static final Pass<Behaviour, Behaviour> TO_FIXED_POINT =
      Pass.fixedPoint(
          Pass.of("Propagate", (Behaviour code) -> new Simplifier(code).propagate(code))
              .then(Pass.of("DropDeadLocals", Simplifier::dropDeadLocals)),
          Behaviour::equals,
          10_000);

  private final int[] uses;

  private Simplifier(Behaviour code) {
    uses = new int[code.locals()];
    for (Stmt stmt : Stmt.all(code.body())) {
      forEachLocalRead(stmt, id -> uses[id]++);
    }
  }

  /** Replaces leaves, such as fields whose values are known, and simplifies. */
  public static Behaviour simplify(Behaviour code, UnaryOperator<Expr> leaves) {
    List<Stmt> body =
        Stmt.flatMap(
            code.body(),
            stmt -> List.of(stmt.mapInputs(input -> Formulas.substitute(input, leaves))));
    return TO_FIXED_POINT.run(new Behaviour(body, code.locals()));
  }

  private static void forEachLocalRead(Stmt stmt, IntConsumer action) {
    for (Expr input : stmt.inputs()) {
      EXPRESSIONS.visit(
          input,
          node -> {
            if (node instanceof Local local) {
              action.accept(local.id());
            }
          });
    }
  }

  private Behaviour propagate(Behaviour code) {
    var body = new ArrayList<Stmt>();
    propagate(code.body(), new HashMap<>(), body);
    return new Behaviour(body, code.locals());
  }

  /** {@code known} holds, by local, what may stand for it here. Returns whether control goes on. */
  private boolean propagate(List<Stmt> block, Map<Integer, Expr> known, List<Stmt> out) {
    for (Stmt original : block) {
      Stmt stmt = original.mapInputs(input -> EXPRESSIONS.rewrite(input, n -> lookUp(n, known)));
      if (stmt instanceof Stmt.If branch) {
        if (!propagateBranch(branch, known, out)) {
          return false;
        }
        continue;
      }
      if (stmt instanceof Stmt.Write write) {
        if (Exprs.read(write.register(), write.index()) instanceof Expr.Const) {
          continue;
        }
        known.values().removeIf(value -> Formulas.contains(value, part -> changes(write, part)));
      }
      if (reachesRegisters(stmt)) {
        known.values().removeIf(value -> Formulas.contains(value, Expr.Read.class::isInstance));
      }
      Local assigned = assigned(stmt);
      if (assigned != null) {
        known.remove(assigned.id());
        known.values().removeIf(value -> mentions(value, assigned));
      }
      if (stmt instanceof Stmt.Set(var local, var value) && worthInlining(local, value)) {
        known.put(local.id(), value);
      }
      out.add(stmt);
      if (stmt instanceof Stmt.Trap || stmt == Stmt.Control.STOP) {
        return false;
      }
    }
    return true;
  }

  private boolean propagateBranch(Stmt.If branch, Map<Integer, Expr> known, List<Stmt> out) {
    if (branch.condition() instanceof Expr.Const outcome) {
      return propagate(outcome.value() != 0 ? branch.then() : branch.otherwise(), known, out);
    }
    var knownIfTaken = new HashMap<>(known);
    var then = new ArrayList<Stmt>();
    var otherwise = new ArrayList<Stmt>();
    boolean thenGoesOn = propagate(branch.then(), knownIfTaken, then);
    boolean otherwiseGoesOn = propagate(branch.otherwise(), known, otherwise);
    known.entrySet().removeIf(entry -> knownIfTaken.get(entry.getKey()) != entry.getValue());
    out.add(new Stmt.If(branch.condition(), then, otherwise));
    return thenGoesOn || otherwiseGoesOn;
  }

  private static Expr lookUp(Expr node, Map<Integer, Expr> known) {
    return node instanceof Local local ? known.getOrDefault(local.id(), node) : node;
  }

  private boolean worthInlining(Local local, Expr value) {
    boolean trivial =
        value instanceof Expr.Read read
            ? read.index().children().isEmpty()
            : value.children().isEmpty();
    return (trivial || uses[local.id()] == 1)
        && !mentions(value, local)
        && Formulas.size(value, MAX_INLINED) <= MAX_INLINED;
  }

  private static boolean reachesRegisters(Stmt stmt) {
    return (stmt instanceof Stmt.Store store && store.memory().holdsRegisters())
        || (stmt instanceof Stmt.Load load && load.memory().holdsRegisters());
  }

  private static boolean changes(Stmt.Write write, Expr part) {
    return part instanceof Expr.Read read
        && read.register().firstSlot() == write.register().firstSlot()
        && !(read.index() instanceof Expr.Const a
            && write.index() instanceof Expr.Const b
            && a.value() != b.value());
  }

  private static boolean mentions(Expr expr, Local local) {
    return Formulas.contains(expr, part -> part instanceof Local it && it.id() == local.id());
  }

  private static @Nullable Local assigned(Stmt stmt) {
    return switch (stmt) {
      case Stmt.Set set -> set.local();
      case Stmt.Load load -> load.local();
      case Stmt.Use use when use.phase() == Stmt.Use.Phase.READ -> use.value();
      default -> null;
    };
  }

  private static Behaviour dropDeadLocals(Behaviour code) {
    var live = new BitSet();
    live.set(0);
    return new Behaviour(dropDeadLocals(code.body(), live), code.locals());
  }

  /** Walks backwards; {@code live} goes from the locals needed after the block to those before. */
  private static List<Stmt> dropDeadLocals(List<Stmt> block, BitSet live) {
    var kept = new ArrayList<Stmt>();
    for (Stmt stmt : block.reversed()) {
      if (stmt instanceof Stmt.Set set && !live.get(set.local().id())) {
        continue;
      }
      Local assigned = assigned(stmt);
      if (assigned != null) {
        live.clear(assigned.id());
      }
      if (stmt instanceof Stmt.If branch) {
        var liveIfTaken = (BitSet) live.clone();
        List<Stmt> then = dropDeadLocals(branch.then(), liveIfTaken);
        List<Stmt> otherwise = dropDeadLocals(branch.otherwise(), live);
        live.or(liveIfTaken);
        if (then.isEmpty() && otherwise.isEmpty()) {
          continue;
        }
        kept.add(new Stmt.If(branch.condition(), then, otherwise));
      } else {
        kept.add(stmt);
      }
      forEachLocalRead(stmt, live::set);
    }
    return List.copyOf(kept.reversed());
  }
}
