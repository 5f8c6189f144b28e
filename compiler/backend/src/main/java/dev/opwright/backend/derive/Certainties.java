package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Finds the conditional jumps that can be made to jump always. */
final class Certainties {
  private static final int SAMPLES = 64;

  private final Abi abi;
  private final Catalogue catalogue;

  Certainties(Abi abi, Catalogue catalogue) {
    this.abi = abi;
    this.catalogue = catalogue;
  }

  /** The operands with which a condition holds whatever has run before; null if there are none. */
  @Nullable Map<Integer, Step.Filler> operandsFor(Opcode opcode, Expr condition) {
    BitSet fields = Fields.in(condition);
    if (fields.nextSetBit(0) >= Fields.STATE) {
      return followsEverySetter(condition) ? Map.of() : null;
    }
    int register = abi.zero() == Abi.NONE ? abi.arguments().getFirst() : abi.zero();
    var operands = new HashMap<Integer, Step.Filler>();
    for (int field : fields.stream().map(Fields::early).toArray()) {
      if (!(opcode.registers().get(field - Fields.IN_SLOT) instanceof RegisterSlot slot)
          || !Abi.holds(slot.members(), register)) {
        return null;
      }
      operands.put(field - Fields.IN_SLOT, new Step.Text(slot.nameOf(register)));
    }
    Expr same =
        register == abi.zero()
            ? Exprs.constant(abi.bits(), 0)
            : new Expr.Field(Fields.FIXED + register, abi.bits());
    return holdsOnSamples(Formulas.withField(condition, same)) ? operands : null;
  }

  /**
   * One of "negative, zero or positive" holds once anything has set the flags, as start-up does.
   */
  private boolean followsEverySetter(Expr condition) {
    List<Expr> afterwards =
        catalogue.opcodes().stream()
            .map(Opcode::effects)
            .filter(it -> Fields.in(condition).stream().anyMatch(it.writes()::containsKey))
            .map(it -> it.after(condition))
            .distinct()
            .toList();
    return !afterwards.isEmpty() && afterwards.stream().allMatch(this::holdsOnSamples);
  }

  private boolean holdsOnSamples(Expr condition) {
    var random = new Random(1);
    long[] fields = new long[catalogue.fieldCount()];
    for (int sample = 0; sample < SAMPLES; sample++) {
      Formulas.contains(
          condition,
          part -> {
            if (part instanceof Expr.Field(int field, int width)) {
              long[] choices = {0, 1, -1, 1L << (width - 1), random.nextLong()};
              fields[field] = choices[random.nextInt(choices.length)] & Bits.mask(width);
            }
            return false;
          });
      if (Formulas.evaluate(condition, fields, 0, 0) == 0) {
        return false;
      }
    }
    return true;
  }
}
