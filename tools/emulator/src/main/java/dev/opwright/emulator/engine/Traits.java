package dev.opwright.emulator.engine;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a description's {@code section emulator} says.
 *
 * @param counters the registers that count cycles by themselves
 * @param alignment an instruction's address is a multiple of this power of two
 * @param dataAlignment an access traps unless its address is a multiple of its size, or of this
 * @param misalignedTarget if given, a jump to any other address puts it here and traps
 * @param faultAddress if given, a fault of memory puts its address here and runs a hook
 * @param protectedWhile the condition under which {@code permits} is asked about each access
 */
public record Traits(
    List<Register> counters,
    long alignment,
    int dataAlignment,
    @Nullable Register misalignedTarget,
    @Nullable Register faultAddress,
    Expr protectedWhile,
    @Nullable Behaviour permits) {
  /** What a step does in place of an access that is not aligned. */
  public static final Stmt UNALIGNED = new Stmt.Trap("unaligned");

  /** What the address of an access of so many cells must be a multiple of. */
  public int alignmentOf(int cells) {
    return Integer.lowestOneBit(cells | dataAlignment);
  }
}
