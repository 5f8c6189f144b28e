package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import org.jspecify.annotations.Nullable;

/**
 * A function to invert, from field 0 and perhaps the instruction's address.
 *
 * @param width the bits of the field
 * @param condition which fields are legal
 * @param preference of several fields with one value, the one for which this is least wins, and
 *     after that the smallest
 */
public record Access(Expr function, int width, Expr condition, @Nullable Expr preference) {
  long at(long field, Site site) {
    return Formulas.evaluate(function, field, site.address(), site.next());
  }

  boolean allows(long field) {
    return Formulas.evaluate(condition, field, 0, 0) != 0;
  }

  /** Whether the smallest field is right whenever any is. */
  boolean smallestWins() {
    return preference == null && Exprs.is(condition, 1);
  }

  Access withFunction(Expr other) {
    return new Access(other, width, condition, preference);
  }
}
