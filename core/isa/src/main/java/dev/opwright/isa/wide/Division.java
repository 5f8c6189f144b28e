package dev.opwright.isa.wide;

import dev.opwright.isa.behaviour.BinaryOp;
import java.util.ArrayList;

/** A quotient and its remainder. By zero, they are all ones and the dividend. */
public record Division(Wide quotient, Wide remainder) {
  public static Division of(Wide a, Wide b, boolean signed) {
    if (a.width() <= Long.SIZE) {
      return new Division(
          a.apply(signed ? BinaryOp.DIV_SIGNED : BinaryOp.DIV_UNSIGNED, b),
          a.apply(signed ? BinaryOp.REM_SIGNED : BinaryOp.REM_UNSIGNED, b));
    }
    if (!signed) {
      return bitByBit(a, b);
    }
    Division plain = bitByBit(negatedIf(a.sign(), a), negatedIf(b.sign(), b));
    return new Division(
        negatedIf(a.sign().xor(b.sign()).and(b.isZero().not()), plain.quotient),
        negatedIf(a.sign(), plain.remainder));
  }

  private static Wide negatedIf(Wide condition, Wide value) {
    return condition.select(value.negate(), value);
  }

  /** Long division. The rest never has more bits than have been brought down. */
  private static Division bitByBit(Wide a, Wide b) {
    var digits = new ArrayList<Wide>();
    Wide rest = a.like(0);
    for (int bit = a.width() - 1; bit >= 0; bit--) {
      rest = rest.slice(0, a.width() - 1).above(a.slice(bit, 1));
      Wide fits = rest.less(b, false).not();
      rest = fits.select(rest.subtract(b), rest);
      digits.add(fits);
    }
    return new Division(Wide.join(digits), rest);
  }
}
