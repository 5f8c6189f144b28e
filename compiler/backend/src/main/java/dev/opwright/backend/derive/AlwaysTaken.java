package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the conditional jumps that can be made to jump always. */
record AlwaysTaken(Abi abi, List<Opcode> opcodes, Proofs proofs) {
  /** The operands with which a condition on registers is sure to hold; null if there are none. */
  @Nullable Map<Integer, Step.Filler> operandsFor(Opcode opcode, Expr condition) {
    int register = abi.zero() == Abi.NONE ? abi.arguments().getFirst() : abi.zero();
    var operands = new HashMap<Integer, Step.Filler>();
    for (int field : Fields.in(condition).stream().toArray()) {
      if (Fields.isLate(field) && register != abi.zero()
          || !(opcode.registers().get(Fields.early(field) - Fields.IN_SLOT)
              instanceof RegisterSlot slot)
          || !Abi.holds(slot.members(), register)) {
        return null;
      }
      operands.put(Fields.early(field) - Fields.IN_SLOT, new Step.Text(slot.nameOf(register)));
    }
    Expr same =
        register == abi.zero()
            ? Exprs.constant(abi.bits(), 0)
            : new Expr.Field(Fields.FIXED + register, abi.bits());
    return proofs.holds(Formulas.withField(condition, same), Exprs.TRUE) ? operands : null;
  }

  /**
   * One of "negative, zero or positive" holds once anything has set the flags. This gives an
   * instruction that makes a condition on flags hold, provided that no other makes it fail again.
   */
  @Nullable Pattern establishing(Expr condition) {
    if (Fields.in(condition).nextSetBit(0) < Fields.STATE
        || !opcodes.stream()
            .allMatch(it -> proofs.holds(it.effects().after(condition), condition))) {
      return null;
    }
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      var given = new HashMap<Integer, Step.Filler>();
      if (effects.goesStraightOn()
          && !effects.touchesMemory()
          && !effects.mayTrap()
          && effects.results().stream()
              .allMatch(it -> opcode.direct(it, abi.arguments().getFirst(), given))
          && proofs.holds(effects.after(condition), Exprs.TRUE)) {
        return new PatternBuilder(opcode, proofs, given).pattern(Node.constant(0), -1);
      }
    }
    return null;
  }
}
