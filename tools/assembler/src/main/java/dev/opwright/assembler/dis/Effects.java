package dev.opwright.assembler.dis;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a behaviour does, as formulas over its operands and the state before it.
 *
 * @param writes those to registers that are wide enough for a part of an address
 * @param skips when it passes over the next instruction
 */
record Effects(
    Ending ending,
    List<Stmt.Write> writes,
    List<SymbolicState.Access> accesses,
    SymbolicState.@Nullable Jump jump,
    Expr skips) {
  private static final int MAX_NODES = 4000;

  enum Ending {
    NORMAL,
    /** It traps or waits, so the program may or may not go on behind it. */
    PAUSE,
    ILLEGAL,
    /** The description does not say what it does, or that is too much to follow. */
    UNKNOWN
  }

  static Effects of(@Nullable Behaviour behaviour) {
    if (behaviour == null) {
      return only(Ending.UNKNOWN);
    }
    try {
      SymbolicExecutor.Outcome outcome =
          new SymbolicExecutor(MAX_NODES)
              .run(Stmt.flatMap(behaviour.body(), it -> matters(it) ? List.of(it) : List.of()));
      SymbolicState end = outcome.normal();
      if (end == null) {
        boolean illegal = outcome.traps().keySet().stream().allMatch("illegal"::equals);
        return only(illegal ? Ending.ILLEGAL : Ending.PAUSE);
      }
      return new Effects(
          Exprs.is(end.asks(Stmt.Control.WAIT), 0) ? Ending.NORMAL : Ending.PAUSE,
          end.writes().stream().filter(it -> it.register().width() >= Byte.SIZE).toList(),
          end.accesses(),
          end.jump(),
          end.asks(Stmt.Control.SKIP));
    } catch (SymbolicExecutor.TooLarge _) {
      return only(Ending.UNKNOWN);
    }
  }

  private static boolean matters(Stmt stmt) {
    return !(stmt instanceof Stmt.Cycles)
        && !(stmt instanceof Stmt.Load load && load.local().id() == Stmt.Load.DUMMY);
  }

  private static Effects only(Ending ending) {
    return new Effects(ending, List.of(), List.of(), null, Exprs.FALSE);
  }

  /** Whether a value is made of the instruction's own address, as a return address is. */
  static boolean isLink(Expr value) {
    return Formulas.usesAddress(value) && !Formulas.usesField(value);
  }
}
