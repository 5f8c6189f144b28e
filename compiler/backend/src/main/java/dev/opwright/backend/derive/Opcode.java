package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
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
}
