package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Variant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An instruction whose only open choices are registers and numbers.
 *
 * @param registers the slots that choose a register
 * @param usual a legal text for each slot, for where its value does not matter or is settled
 * @param conditions what each slot's bits, as field 0, must satisfy
 */
record Opcode(
    Variant variant,
    int cells,
    int cost,
    Effects effects,
    Map<Integer, RegisterSlot> registers,
    List<String> usual,
    List<Expr> conditions) {

  /** The registers that a field can stand for. */
  long members(int field) {
    return field >= Fields.FIXED
        ? 1L << (field - Fields.FIXED)
        : Objects.requireNonNull(registers.get(Fields.early(field) - Fields.IN_SLOT)).members();
  }

  Opcode withoutTraps() {
    return new Opcode(variant, cells, cost, effects.withoutTraps(), registers, usual, conditions);
  }

  /** A formula in which the next instruction's address follows from this one's. */
  Expr placed(Expr formula) {
    return Formulas.substitute(
        formula,
        leaf ->
            leaf instanceof Expr.Address(int width, boolean next) && next
                ? Proofs.plus(new Expr.Address(width, false), cells)
                : leaf);
  }

  /** What the bits of the slots satisfy, as far as a formula mentions them. */
  Expr guardOf(Expr formula) {
    Expr guard = Exprs.TRUE;
    for (int slot : Fields.in(formula).stream().filter(Fields::isBits).toArray()) {
      var field = new Expr.Field(slot, variant.slots().get(slot).type().width());
      guard = Exprs.and(guard, Formulas.withField(conditions.get(slot), field));
    }
    return guard;
  }

  /** Makes a result go to one register, if it can. */
  boolean direct(int field, int register, Map<Integer, Step.Filler> given) {
    if (!Fields.isRegister(field) || !Abi.holds(members(field), register)) {
      return false;
    }
    if (registers.get(field - Fields.IN_SLOT) instanceof RegisterSlot slot) {
      given.put(field - Fields.IN_SLOT, new Step.Text(slot.nameOf(register)));
    }
    return true;
  }
}
