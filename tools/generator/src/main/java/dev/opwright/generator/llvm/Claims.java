package dev.opwright.generator.llvm;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Operand;

/** What is asked of the solver. A claim that it cannot decide counts as false. */
final class Claims {
  private Claims() {}

  static boolean equal(Expr a, Expr b, Expr given) {
    try {
      return a.width() == b.width() && Prover.equal(a, b, given);
    } catch (Gates.TooHard _) {
      return false;
    }
  }

  /** Whether no two legal fields of an operand give one result. */
  static boolean isOneToOne(Operand operand, Expr formula) {
    var other = new Expr.Field(1, operand.width());
    Expr legal = Exprs.and(operand.condition(), Formulas.withField(operand.condition(), other));
    Expr same = Exprs.equal(formula, Formulas.withField(formula, other));
    return equal(new Expr.Field(0, operand.width()), other, Exprs.and(legal, same));
  }

  /** Whether a formula is the instruction's address plus something that ignores the address. */
  static boolean isDistance(Expr formula) {
    Expr start = new Expr.Field(1, Long.SIZE);
    Expr length = new Expr.Field(2, Long.SIZE);
    Expr fromZero = at(formula, Exprs.constant(Long.SIZE, 0), length);
    Expr moved = Exprs.binary(BinaryOp.ADD, fromZero, Exprs.resize(start, formula.width(), false));
    return equal(at(formula, start, length), moved, Exprs.TRUE);
  }

  private static Expr at(Expr formula, Expr start, Expr length) {
    Expr next = Exprs.binary(BinaryOp.ADD, start, length);
    return Formulas.substitute(
        formula,
        leaf ->
            leaf instanceof Expr.Address(int width, boolean isNext)
                ? Exprs.resize(isNext ? next : start, width, false)
                : leaf);
  }
}
