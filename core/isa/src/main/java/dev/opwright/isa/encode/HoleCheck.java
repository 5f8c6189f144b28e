package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.encode.Encoding.Misfit;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Inverses;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import org.jspecify.annotations.Nullable;

/**
 * Which numbers a hole of an alias takes: those of a type, or else those that an inverse takes.
 *
 * @param range the type, for a message
 */
record HoleCheck(Written.Number number, Type type, String range, @Nullable Inverse inverse) {
  static HoleCheck of(Operand operand, Written.Number number, Inverses inverses) {
    Type type = number.type();
    if (number.shown() instanceof Expr.Field && Exprs.is(operand.condition(), 1)) {
      return new HoleCheck(number, type, type.toString(), null);
    } else if (Formulas.usesAddress(number.shown())) {
      // How far it reaches depends on the line that it is passed to.
      return new HoleCheck(
          number, new Type(type.width(), Type.Sign.EITHER), type.width() + " bits", null);
    }
    return new HoleCheck(number, type, "", inverses.ofText(operand, number));
  }

  /** Why the number of an argument is not one of the hole's; null if it is. */
  @Nullable Misfit check(long value, int argument) {
    if (!(inverse instanceof Inverse exact)) {
      return type.holds(value)
          ? null
          : new Misfit(argument, () -> value + " does not fit in " + range);
    }
    return exact.encode(value, Site.NOWHERE).isPresent()
        ? null
        : new Misfit(argument, () -> exact.whyNot(value, Site.NOWHERE, number.style()));
  }
}
