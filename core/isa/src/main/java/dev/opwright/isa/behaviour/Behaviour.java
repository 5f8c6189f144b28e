package dev.opwright.isa.behaviour;

import java.util.List;

/**
 * Statements that are ready to run.
 *
 * @param locals one more than the highest local's id. Local 0 carries a place's value in or out.
 */
public record Behaviour(List<Stmt> body, int locals) {
  /** The fewest and the most cycles on any path. */
  public record CycleRange(long least, long most) {}

  /** The same behaviour for one instruction: its fields are constants, and it is simplified. */
  public Behaviour withFields(long[] fields) {
    return Simplifier.simplify(
        this,
        leaf ->
            leaf instanceof Expr.Field field
                ? Exprs.constant(field.width(), fields[field.slot()])
                : leaf);
  }

  /** An estimate from the constant counts alone. {@code logic.Cycles} has the exact range. */
  public CycleRange cycles() {
    return cycles(body);
  }

  private static CycleRange cycles(List<Stmt> block) {
    long least = 0;
    long most = 0;
    for (Stmt stmt : block) {
      if (stmt instanceof Stmt.Cycles(Expr.Const count)) {
        least += count.value();
        most += count.value();
      } else if (stmt instanceof Stmt.Cycles(Expr.Select(_, Expr.Const one, Expr.Const other, _))) {
        least += Math.min(one.value(), other.value());
        most += Math.max(one.value(), other.value());
      } else if (stmt instanceof Stmt.If branch) {
        CycleRange then = cycles(branch.then());
        CycleRange otherwise = cycles(branch.otherwise());
        least += Math.min(then.least, otherwise.least);
        most += Math.max(then.most, otherwise.most);
      }
    }
    return new CycleRange(least, most);
  }

  @Override
  public String toString() {
    return BehaviourText.of(body, slot -> "field" + slot);
  }
}
