package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Cost;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;

/**
 * What one instruction does at its address, as a tree of paths. All checks and loads come first,
 * and all changes at a path's end, so that a failed check can hand the whole instruction to the
 * interpreter with nothing to undo. Expressions read registers as they were at the start, and share
 * their parts.
 */
public sealed interface Plan {
  /** The interpreter must run this instruction. */
  Plan DECLINE = new Decline();

  /** Stands for the cycles that the cycle counters lag behind, at the instruction's start. */
  Expr UNCOUNTED = new Expr.Address(64, false);

  /** Stands for the address at which the region was entered. */
  Expr ENTERED = new Expr.Address(64, true);

  record Decline() implements Plan {}

  /** Reads storage into a local, or declines. */
  record Load(Expr.Local local, Space space, Expr address, Plan rest) implements Plan {}

  /** Declines unless a store would only change plain RAM. */
  record Check(Store store, Plan rest) implements Plan {}

  record Fork(Expr condition, Plan then, Plan otherwise) implements Plan {}

  /**
   * Makes the changes and goes on at the target.
   *
   * @param interrupts whether the writes make an interrupt due, in which case it declines
   * @param moreCycles cycles that depend on the state, or the constant zero
   * @param last the instruction that jumps or falls through
   */
  record Commit(
      List<Write> writes,
      List<Store> stores,
      Expr interrupts,
      Cost cost,
      Expr moreCycles,
      Expr target,
      Op last)
      implements Plan {}

  record Store(Space space, Expr address, Expr value) {}

  record Write(Register register, Expr index, Expr value) {
    /** The slot in the state, or -1 if the index is only known at run time. */
    public int slot() {
      return index instanceof Expr.Const at ? register.firstSlot() + (int) at.value() : -1;
    }
  }

  /** The ends of all paths that do not decline. */
  default List<Commit> commits() {
    var found = new ArrayList<Commit>(2);
    collect(this, found);
    return found;
  }

  private static void collect(Plan plan, List<Commit> found) {
    if (plan instanceof Commit commit) {
      found.add(commit);
    } else if (plan instanceof Load load) {
      collect(load.rest, found);
    } else if (plan instanceof Check check) {
      collect(check.rest, found);
    } else if (plan instanceof Fork fork) {
      collect(fork.then, found);
      collect(fork.otherwise, found);
    }
  }
}
