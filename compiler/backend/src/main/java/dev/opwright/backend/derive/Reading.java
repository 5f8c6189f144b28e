package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Variant;
import java.util.List;
import java.util.Map;

/**
 * An instruction whose only open choices are registers and numbers, and what it does to the
 * description's own registers.
 *
 * @param instruction the position of its variant among the description's
 * @param chosen for each field from {@link Fields#PORT} on, what a slot can make of it
 * @param usual a legal text for each slot, for where its value does not matter or is settled
 * @param conditions what each slot's bits, as field 0, must satisfy
 * @param twins the slots that are written like another, each with that other
 * @param isDiagonal whether two of its operands have been made the same register
 */
record Reading(
    int instruction,
    Variant variant,
    List<Stmt> body,
    Cost cost,
    int cells,
    Effects effects,
    List<Chosen> chosen,
    List<String> usual,
    List<Expr> conditions,
    Map<Integer, Integer> twins,
    boolean isDiagonal) {
  /** The fields of one slot have their choices in the same order. */
  record Chosen(int slot, int width, List<Choice> choices) {}

  /** A slot's bits, how they are written, and the parts of registers that they stand for. */
  record Choice(long bits, String text, List<Unit> pieces) {}

  /** The parts of registers that a field may be. */
  List<Unit> piecesOf(int field, StateTable state) {
    if (Fields.isPort(field)) {
      return chosen.get(field - Fields.PORT).choices.stream()
          .flatMap(it -> it.pieces.stream())
          .toList();
    }
    return field < Fields.STATE || state.isAny(field)
        ? List.of()
        : List.of(new Unit(state.element(field), 0, state.element(field).width()));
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
}
