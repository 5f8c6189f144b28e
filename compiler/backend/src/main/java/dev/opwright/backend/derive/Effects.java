package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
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
 * @param trapIf when it raises one in place of its other effects
 * @param readsBack whether it reads its own result, which a hardwired register would not keep
 */
record Effects(
    Map<Integer, Expr> writes,
    @Nullable Access load,
    @Nullable Access store,
    @Nullable Transfer jump,
    @Nullable Expr skipIf,
    @Nullable String trap,
    Expr trapIf,
    boolean readsBack) {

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

  boolean mayTrap() {
    return !Exprs.is(trapIf, 0);
  }

  boolean doesNothing() {
    return writes.isEmpty() && goesStraightOn() && !touchesMemory() && !mayTrap();
  }

  Effects withoutTraps() {
    return new Effects(writes, load, store, jump, skipIf, trap, Exprs.FALSE, readsBack);
  }

  /** The load, or else the store. */
  @Nullable Access access() {
    return load != null ? load : store;
  }
}
