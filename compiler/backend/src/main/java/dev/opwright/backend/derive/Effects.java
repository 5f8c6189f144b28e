package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.state.Memory;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an instruction does, as formulas over {@link Fields}.
 *
 * @param writes the new values, by the field of what is written
 * @param skipIf when the next instruction is passed over
 * @param trap the event that it always raises
 * @param mayTrap whether it raises one for some values in its registers
 */
record Effects(
    Map<Integer, Expr> writes,
    @Nullable Access load,
    @Nullable Access store,
    @Nullable Transfer jump,
    @Nullable Expr skipIf,
    @Nullable String trap,
    boolean mayTrap) {

  /** The value of a load is the field {@link Fields#LOADED}. */
  record Access(Memory memory, Expr address, Expr value) {}

  record Transfer(Expr condition, Expr target, boolean delayed) {}

  /** The fields of the registers that are written, flags and other state aside. */
  List<Integer> results() {
    return writes.keySet().stream().filter(Fields::isRegister).toList();
  }

  /** What a formula over state comes to once these effects have happened. */
  Expr after(Expr formula) {
    return Formulas.substitute(
        formula,
        leaf ->
            leaf instanceof Expr.Field(int field, _) && field >= Fields.STATE
                ? writes.getOrDefault(field, leaf)
                : leaf);
  }

  boolean goesStraightOn() {
    return jump == null && skipIf == null && trap == null;
  }

  boolean touchesMemory() {
    return load != null || store != null;
  }
}
