package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;

/** A way to find the field that gives a value. What it finds is always checked. */
sealed interface Strategy permits Strategy.Formula, ValueTable, SatSearch {
  /** The field if there is one; otherwise any field. */
  long guess(long value, Site site);

  /** An encoder in closed form, over the value as field 0. */
  record Formula(Expr encoder) implements Strategy {
    @Override
    public long guess(long value, Site site) {
      return Formulas.evaluate(encoder, value, site.address(), site.next());
    }
  }
}
