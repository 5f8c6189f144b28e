package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import java.math.BigInteger;

/** Checks the numbers that a description gives as widths, counts and positions. */
public final class Bounds {
  private Bounds() {}

  /** Both bounds are included. */
  public static int within(BigInteger number, int least, int most, String what, Span span) {
    if (number.bitLength() > 31 || number.intValue() < least || number.intValue() > most) {
      throw IsaCode.WIDTH.refusal(
          span,
          "%s is not a valid %s".formatted(number, what),
          "use %s to %s".formatted(least, most));
    }
    return number.intValue();
  }
}
