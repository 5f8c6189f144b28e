package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operands of one pattern of an opcode, numbered as they are met. */
final class PatternBuilder {
  private final Opcode opcode;
  private final Proofs proofs;
  private final List<Integer> inputFields = new ArrayList<>();
  private final List<Immediate> immediates = new ArrayList<>();
  private final List<Expr> immediateValues = new ArrayList<>();
  private final Map<Integer, Step.Filler> fillers = new HashMap<>();
  private boolean readsLate;

  PatternBuilder(Opcode opcode, Proofs proofs) {
    this.opcode = opcode;
    this.proofs = proofs;
  }

  /** Starts with some slots filled. */
  PatternBuilder(Opcode opcode, Proofs proofs, Map<Integer, Step.Filler> given) {
    this(opcode, proofs);
    fillers.putAll(given);
  }

  Node input(int field) {
    readsLate |= Fields.isLate(field);
    int name = Fields.early(field);
    if (!inputFields.contains(name)) {
      if (opcode.registers().get(name - Fields.IN_SLOT) instanceof RegisterSlot slot) {
        fillers.put(name - Fields.IN_SLOT, new Step.Input(inputFields.size(), slot));
      }
      inputFields.add(name);
    }
    return Node.leaf(Op.INPUT, inputFields.indexOf(name));
  }

  /** The leaf for a formula of one slot; null if that slot already gives something else. */
  @Nullable Node immediate(Expr value) {
    int slot = Fields.in(value).nextSetBit(0);
    if (!immediateValues.contains(value)) {
      if (fillers.containsKey(slot)
          || opcode.registers().get(slot) instanceof RegisterSlot(var names) && !names.isEmpty()
          || !(opcode.variant().slots().get(slot).type() instanceof Operand operand)
          || operand.number() instanceof Written.Number number
              && Formulas.usesAddress(number.shown())) {
        return null;
      }
      Expr formula = Formulas.withField(value, new Expr.Field(0, operand.width()));
      fillers.put(slot, new Step.Constant(immediates.size()));
      immediates.add(new Immediate(operand, formula, opcode.conditions().get(slot), proofs));
      immediateValues.add(value);
    }
    return Node.leaf(Op.IMMEDIATE, immediateValues.indexOf(value));
  }

  void fill(int slot, Step.Filler filler) {
    fillers.put(slot, filler);
  }

  /** The pattern, with its result in the register of a field, or nowhere if that is -1. */
  Pattern pattern(Node tree, int resultField) {
    var all = new HashMap<>(fillers);
    if (opcode.registers().get(resultField - Fields.IN_SLOT) instanceof RegisterSlot slot) {
      all.put(resultField - Fields.IN_SLOT, new Step.Result(slot));
    }
    return new Pattern(
        tree,
        List.of(Step.of(opcode, all)),
        inputFields.stream().mapToLong(opcode::members).toArray(),
        List.copyOf(immediates),
        resultField < 0 ? 0 : opcode.members(resultField),
        inputFields.indexOf(resultField),
        readsLate,
        opcode.cost());
  }
}
