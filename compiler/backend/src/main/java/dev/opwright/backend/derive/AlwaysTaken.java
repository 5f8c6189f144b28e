package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the conditional jumps that can be made to jump always. */
record AlwaysTaken(int bits, int zero, List<Opcode> opcodes, Proofs proofs) {
  /** The operands with which a condition on registers is sure to hold; null if there are none. */
  @Nullable Map<Integer, Step.Filler> operandsFor(Opcode opcode, Expr condition) {
    var operands = new HashMap<Integer, Step.Filler>();
    int register = zero;
    for (int field : Fields.in(condition).stream().toArray()) {
      if (!Fields.isPort(field)
          || opcode.port(field).isMemory()
          || opcode.effects().early() && zero == Abi.NONE) {
        return null;
      }
      register = register == Abi.NONE ? opcode.port(field).choices()[0] : register;
      if (!(opcode.nameOf(field, register) instanceof String name)) {
        return null;
      }
      operands.put(opcode.port(field).group(), new Step.Text(name));
    }
    Expr same = register == zero ? Exprs.constant(bits, 0) : new Expr.Field(Fields.PORT, bits);
    return proofs.holds(Formulas.withField(condition, same), Exprs.TRUE) ? operands : null;
  }

  /**
   * One of "negative, zero or positive" holds once anything has set the flags. This gives an
   * instruction that makes a condition on flags hold, provided that no other makes it fail again.
   */
  @Nullable Pattern establishing(Expr condition) {
    if (!Fields.readsOnlyState(condition)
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
          && opcode.addresses().isEmpty()
          && effects.results().stream()
              .allMatch(it -> opcode.direct(it, opcode.port(it).choices()[0], given))
          && proofs.holds(effects.after(condition), Exprs.TRUE)) {
        return new PatternBuilder(opcode, proofs, given).plain();
      }
    }
    return null;
  }
}
