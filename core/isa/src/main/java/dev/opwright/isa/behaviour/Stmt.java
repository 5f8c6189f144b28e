package dev.opwright.isa.behaviour;

import dev.opwright.isa.behaviour.Expr.Local;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One effect. Effects happen in order, and there are no loops. */
public sealed interface Stmt {
  record Set(Local local, Expr value) implements Stmt {}

  /** Has no effect on a hardwired element. */
  record Write(Register register, Expr index, Expr value) implements Stmt {}

  /**
   * Reads as many cells as fill the local, in the memory's order; addresses wrap. It is an effect
   * because a device or a fault may see it.
   */
  record Load(Local local, Memory memory, Expr address) implements Stmt {
    /** The local's id once a tool has found that nothing uses the value. */
    public static final int DUMMY = -1;
  }

  record Store(Memory memory, Expr address, Expr value) implements Stmt {}

  /**
   * Sets where execution goes once the instruction has finished, or if {@code delayed}, once the
   * next one has. The last jump wins.
   */
  record Jump(Expr target, boolean delayed) implements Stmt {}

  record If(Expr condition, List<Stmt> then, List<Stmt> otherwise) implements Stmt {}

  /** Adds to the instruction's cycles. */
  record Cycles(Expr count) implements Stmt {}

  /** Ends the instruction and hands a named event to the host, or to the hook of that name. */
  record Trap(String name) implements Stmt {}

  /** A change to how execution goes on. */
  enum Control implements Stmt {
    /** Ends the instruction here. */
    STOP,
    /** Passes over the next instruction. */
    SKIP,
    /** Sleeps after this instruction, until an interrupt. */
    WAIT,
    /** Makes the next instruction part of this step, with no interrupt between them. */
    PREFIX,
    /** Lets the next instruction run before any interrupt is taken. */
    HOLD_INTERRUPTS
  }

  /**
   * Stands for an operand's code until a {@link Meaning} is bound; no behaviour holds one.
   *
   * @param limb which limb of a wide operand is read or written, or {@link #WHOLE}
   */
  record Use(int slot, Phase phase, Local value, int limb) implements Stmt {
    public static final int WHOLE = -1;

    public Use(int slot, Phase phase, Local value) {
      this(slot, phase, value, WHOLE);
    }

    /** Which code of the operand runs. Preparing does not touch {@code value}. */
    public enum Phase {
      PREPARE,
      READ,
      WRITE
    }
  }

  /** The expressions that this statement itself evaluates. */
  default List<Expr> inputs() {
    return switch (this) {
      case Set set -> List.of(set.value);
      case Write write -> List.of(write.index, write.value);
      case Load load -> List.of(load.address);
      case Store store -> List.of(store.address, store.value);
      case Jump jump -> List.of(jump.target);
      case If branch -> List.of(branch.condition);
      case Cycles cycles -> List.of(cycles.count);
      case Use use -> use.phase == Use.Phase.WRITE ? List.of(use.value) : List.of();
      case Trap _, Control _ -> List.of();
    };
  }

  /** The same statement with its own inputs changed; nested statements stay. */
  default Stmt mapInputs(UnaryOperator<Expr> change) {
    return switch (this) {
      case Set set -> new Set(set.local, change.apply(set.value));
      case Write write ->
          new Write(write.register, change.apply(write.index), change.apply(write.value));
      case Load load -> new Load(load.local, load.memory, change.apply(load.address));
      case Store store ->
          new Store(store.memory, change.apply(store.address), change.apply(store.value));
      case Jump jump -> new Jump(change.apply(jump.target), jump.delayed);
      case If branch -> new If(change.apply(branch.condition), branch.then, branch.otherwise);
      case Cycles cycles -> new Cycles(change.apply(cycles.count));
      case Use _, Trap _, Control _ -> this;
    };
  }

  /** Replaces each statement of a block with any number of others, nested ones first. */
  static List<Stmt> flatMap(List<Stmt> block, Function<Stmt, List<Stmt>> change) {
    var result = new ArrayList<Stmt>(block.size());
    for (Stmt stmt : block) {
      result.addAll(
          change.apply(
              stmt instanceof If(var condition, var then, var otherwise)
                  ? new If(condition, flatMap(then, change), flatMap(otherwise, change))
                  : stmt));
    }
    return result;
  }

  /** Every statement of a block, nested ones included, in written order. */
  static List<Stmt> all(List<Stmt> block) {
    var found = new ArrayList<Stmt>();
    for (Stmt stmt : block) {
      found.add(stmt);
      if (stmt instanceof If branch) {
        found.addAll(all(branch.then));
        found.addAll(all(branch.otherwise));
      }
    }
    return found;
  }
}
