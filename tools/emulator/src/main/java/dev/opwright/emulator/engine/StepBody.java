package dev.opwright.emulator.engine;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Puts together all that one step does for a form, as one behaviour that every engine runs. */
final class StepBody {

  private final Traits traits;
  private final BitSet usedLocals = new BitSet();
  private boolean touchesCounters;
  private boolean touchesMemory;

  final Behaviour behaviour;

  /** The step hook, the form's own behaviour, and a cycle if neither names any. */
  StepBody(Behaviour own, Core core) {
    traits = core.traits;
    var body = new ArrayList<Stmt>();
    Behaviour hook = core.description().events().hooks().get("step");
    if (hook != null) {
      body.addAll(hook.body());
    }
    body.addAll(own.body());
    boolean timed = false;
    Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Stmt stmt : Stmt.all(body)) {
      timed |= stmt instanceof Stmt.Cycles;
      touchesMemory |= stmt instanceof Stmt.Load || stmt instanceof Stmt.Store;
      touchesCounters |= stmt instanceof Stmt.Write write && core.isCounter(write.register());
      for (Expr input : stmt.inputs()) {
        noteUses(input, seen);
      }
    }
    if (!timed) {
      body.addFirst(new Stmt.Cycles(Exprs.TRUE));
    }
    behaviour =
        new Behaviour(rewrite(body), Math.max(own.locals(), hook == null ? 0 : hook.locals()));
  }

  boolean touchesCounters() {
    return touchesCounters;
  }

  boolean touchesMemory() {
    return touchesMemory;
  }

  private void noteUses(Expr expr, Set<Expr> seen) {
    if (expr instanceof Expr.Local local) {
      usedLocals.set(local.id());
    } else if (seen.add(expr)) {
      touchesCounters |=
          expr instanceof Expr.Read read && traits.counters().contains(read.register());
      for (Expr child : expr.children()) {
        noteUses(child, seen);
      }
    }
  }

  /**
   * Afterwards dummy reads are marked, and an access or a jump that can trap tests its address
   * first.
   */
  private List<Stmt> rewrite(List<Stmt> block) {
    var result = new ArrayList<Stmt>();
    for (Stmt stmt : block) {
      if (stmt instanceof Stmt.Load(var local, var memory, var address)) {
        requireAligned(address, local.width() / memory.cellBits(), result);
      } else if (stmt instanceof Stmt.Store(var memory, var address, var value)) {
        requireAligned(address, value.width() / memory.cellBits(), result);
      }
      if (stmt instanceof Stmt.If(var condition, var then, var otherwise)) {
        result.add(new Stmt.If(condition, rewrite(then), rewrite(otherwise)));
      } else if (stmt instanceof Stmt.Load(var local, var memory, var address)
          && !usedLocals.get(local.id())) {
        result.add(new Stmt.Load(new Expr.Local(Stmt.Load.DUMMY, local.width()), memory, address));
      } else if (stmt instanceof Stmt.Jump jump
          && traits.alignment() > 1
          && traits.misalignedTarget() instanceof Register noted) {
        result.add(alignmentTest(jump.target(), noted));
        result.add(jump);
      } else {
        result.add(stmt);
      }
    }
    return List.copyOf(result);
  }

  private void requireAligned(Expr address, int cells, List<Stmt> out) {
    int bits = Integer.numberOfTrailingZeros(traits.alignmentOf(cells));
    if (bits > 0) {
      out.add(
          new Stmt.If(
              Exprs.not(Exprs.equal(lowBits(address, bits), Exprs.constant(bits, 0))),
              List.of(Traits.UNALIGNED),
              List.of()));
    }
  }

  /**
   * Taken term by term, so that an aligned offset drops out and accesses to one record share a
   * test.
   */
  private static Expr lowBits(Expr address, int bits) {
    if (address instanceof Expr.Binary(var op, var left, var right, _) && op == BinaryOp.ADD) {
      return Exprs.binary(op, lowBits(left, bits), lowBits(right, bits));
    }
    return Exprs.resize(address, bits, false);
  }

  private Stmt alignmentTest(Expr target, Register noted) {
    Expr low = Exprs.slice(target, 0, Long.numberOfTrailingZeros(traits.alignment()));
    return new Stmt.If(
        Exprs.not(Exprs.equal(low, Exprs.constant(low.width(), 0))),
        List.of(
            new Stmt.Write(noted, Exprs.FALSE, Exprs.resize(target, noted.width(), false)),
            new Stmt.Trap("misaligned")),
        List.of());
  }
}
