package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Derives the loads from near the instruction, which give any constant that a pool holds. */
final class LiteralLoads {
  /** A pool must lie so near that no processor would gain from less. */
  private static final int LEAST_REACH = 100;

  private LiteralLoads() {}

  static List<Pattern> of(Survey survey, List<Opcode> opcodes, Proofs proofs) {
    var found = new ArrayList<Pattern>();
    for (Opcode opcode : survey.reloads ? List.<Opcode>of() : opcodes) {
      Effects effects = opcode.effects();
      if (!effects.goesStraightOn()
          || effects.mayTrap()
          || effects.results().size() != 1
          || effects.accesses().size() != 1
          || effects.loads().size() != 1) {
        continue;
      }
      Effects.Access load = effects.loads().getFirst();
      BitSet fields = Fields.in(load.address());
      int slot = fields.nextSetBit(0);
      if (load.memory() == survey.code()
          && load.value().width() == survey.bits
          && effects.written(effects.results().getFirst()).equals(load.value())
          && fields.cardinality() == 1
          && Fields.isBits(slot)
          && Formulas.usesAddress(load.address())
          && opcode.reading().variant().slots().get(slot).type() instanceof Operand operand
          && pool(
                  operand,
                  Formulas.withField(load.address(), new Expr.Field(0, operand.width())),
                  proofs)
              instanceof Step.Pool pool) {
        var leaves = new PatternBuilder(opcode, proofs, Map.of(slot, pool));
        Pattern plain =
            Objects.requireNonNull(leaves.pattern(Node.leaf(Op.IMMEDIATE, 0), effects.results()));
        found.add(
            new Pattern(
                plain.tree(),
                plain.steps(),
                List.of(),
                plain.results(),
                1,
                List.of(Immediate.any(survey.bits)),
                plain.clobbers(),
                false,
                Flags.UNKNOWN,
                null,
                -1,
                plain.cost().plus(new Cost(0, survey.bits / 8))));
      }
    }
    return found;
  }

  /** How the address of an entry is written, if the operand reaches far enough ahead. */
  private static Step.@Nullable Pool pool(Operand operand, Expr address, Proofs proofs) {
    long reach = 0;
    for (long bits : new long[] {Bits.mask(operand.width()), Bits.mask(operand.width() - 1)}) {
      reach = Math.max(reach, Bits.extend(Formulas.evaluate(address, bits, 0, 0), address.width()));
    }
    for (Written way : reach < LEAST_REACH ? List.<Written>of() : operand.written()) {
      if (way instanceof Written.Number number
          && proofs.equal(
              Exprs.resize(number.shown(), address.width(), false), address, Exprs.TRUE)) {
        return new Step.Pool(number, reach);
      }
    }
    return null;
  }
}
