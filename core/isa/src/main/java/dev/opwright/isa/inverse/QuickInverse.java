package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;

/**
 * An {@link Inverse} for a field of under 64 bits. For the commonest ones, which scale a number or
 * a distance, it takes a few shifts and masks.
 */
public final class QuickInverse {
  /** What {@link #field} gives for a number that is not legal. */
  public static final long NONE = -1;

  private final Inverse inverse;
  private final boolean isScaled;
  private final boolean hasCondition;
  private final long least;
  private final long most;

  /** The bits of the instruction's address, and of the next one, that the distance counts from. */
  private final long addressMask;

  private final long nextMask;
  private final long numberMask;
  private final int shift;
  private final long fieldMask;
  private final long signBit;
  private final long valueMask;

  public QuickInverse(Inverse inverse) {
    this.inverse = inverse;
    Expr base = inverse.base;
    isScaled =
        inverse.scaled != null && (base instanceof Expr.Const || base instanceof Expr.Address);
    hasCondition = !Exprs.is(inverse.distance.condition(), 1);
    int width = inverse.type.width();
    Type.Sign sign = inverse.type.sign();
    least = width == 64 || sign != Type.Sign.UNSIGNED ? -1L << width - 1 : 0;
    most = Type.mask(width == 64 || sign == Type.Sign.SIGNED ? width - 1 : width);
    addressMask = base instanceof Expr.Address at && !at.next() ? Type.mask(at.width()) : 0;
    nextMask = base instanceof Expr.Address at && at.next() ? Type.mask(at.width()) : 0;
    numberMask = Type.mask(width);
    ShiftedField scaled =
        inverse.scaled != null ? inverse.scaled : new ShiftedField(1, false, 0, 1);
    shift = scaled.shift();
    fieldMask = Type.mask(scaled.fieldBits());
    signBit = scaled.signed() ? 1L << scaled.fieldBits() - 1 : 0;
    valueMask = Type.mask(scaled.width());
  }

  /** The bits for a number, or {@link #NONE}. */
  public long field(long number, long address, long next) {
    if (!isScaled) {
      return inverse.encode(number, new Site(address, next)).orElse(NONE);
    }
    long value = number - (address & addressMask | next & nextMask) & numberMask;
    long field = value >>> shift & fieldMask;
    return number >= least
            && number <= most
            && ((field ^ signBit) - signBit << shift & valueMask) == value
            && (!hasCondition || inverse.distance.allows(field))
        ? field
        : NONE;
  }
}
