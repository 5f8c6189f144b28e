package dev.opwright.emulator.jvm;

import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.FloatOperation.Kind;
import dev.opwright.isa.behaviour.FloatOperation.Part;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.ieee.Flags;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import dev.opwright.isa.ieee.Rounding;

/**
 * An operation on formats that doubles can hold, in any mode. It computes in doubles, finds the
 * sign of the rounding error exactly, and rounds from those two. NaNs, infinities and the ends of
 * the range are left to the operation's own definition.
 */
final class QuickFloats {
  private static final int FRACTION = 52;

  /** With exponents up to this either way, no product or error term leaves a double's range. */
  private static final int SAFE_EXPONENT = 400;

  /** Integers below this convert to a double and back without overflow. */
  private static final long SAFE_INTEGER = 1L << 62;

  /** Leaves a case to the definition. If it is a true result as well, that only takes longer. */
  private static final long DECLINED = Long.MIN_VALUE + 1;

  private final FloatOperation operation;
  private final Kind kind;
  private final boolean givesFlags;

  QuickFloats(FloatOperation operation) {
    this.operation = operation;
    this.kind = operation.kind();
    this.givesFlags = operation.part() == Part.FLAGS;
  }

  static boolean takes(FloatOperation operation) {
    return operation.kind() != Kind.REMAINDER && takes(operation.from()) && takes(operation.to());
  }

  private static boolean takes(NumberFormat format) {
    return format instanceof FloatFormat real
        ? real.exponentBits() <= FloatFormat.DOUBLE.exponentBits()
            && real.fractionBits() <= FRACTION
        : format.width() <= Long.SIZE;
  }

  /** Whether inexact is among some flags, and no other is possible for a result. */
  static boolean addsNoFlag(int flags, double nearest) {
    double size = Math.abs(nearest);
    return (flags & Flags.INEXACT) != 0 && size > Double.MIN_NORMAL && size < Double.MAX_VALUE;
  }

  static boolean addsNoFlag(int flags, float nearest) {
    float size = Math.abs(nearest);
    return (flags & Flags.INEXACT) != 0 && size > Float.MIN_NORMAL && size < Float.MAX_VALUE;
  }

  static boolean areOrdered(double a, double b) {
    return !Double.isNaN(a) && !Double.isNaN(b);
  }

  static boolean areOrdered(float a, float b) {
    return !Float.isNaN(a) && !Float.isNaN(b);
  }

  long apply(long a, int mode) {
    return apply(a, 0, 0, mode);
  }

  long apply(long a, long b, int mode) {
    return apply(a, b, 0, mode);
  }

  long apply(long a, long b, long c, int mode) {
    Rounding rounding = Rounding.of(mode);
    long result =
        operation.from() instanceof FloatFormat from
            ? compute(widen(from, a), widen(from, b), widen(from, c), rounding)
            : fromInteger((IntegerFormat) operation.from(), a, rounding);
    if (result != DECLINED) {
      return result;
    }
    long[] operands = {a, b, c, 0};
    operands[kind.arity] = mode;
    return operation.apply(operands, 0);
  }

  /** A number that is zero, or normal and of a safe size; else a NaN. */
  private static double widen(FloatFormat format, long bits) {
    int fractionBits = format.fractionBits();
    long sign = bits >>> format.width() - 1 << 63;
    long magnitude = bits & Type.mask(format.width() - 1);
    int exponent = (int) (magnitude >>> fractionBits) - format.bias();
    if (magnitude == 0) {
      return Double.longBitsToDouble(sign);
    } else if (exponent == -format.bias()
        || Math.abs(exponent) > Math.min(format.bias(), SAFE_EXPONENT)) {
      return Double.NaN;
    }
    long rebias = (long) (Double.MAX_EXPONENT - format.bias()) << FRACTION;
    return Double.longBitsToDouble(sign | (magnitude << FRACTION - fractionBits) + rebias);
  }

  private long compute(double a, double b, double c, Rounding mode) {
    if (Double.isNaN(a + b + c)) {
      return DECLINED;
    }
    return switch (kind) {
      case ADD -> round(a + b, sumError(a, b), mode);
      case SUBTRACT -> round(a - b, sumError(a, -b), mode);
      case MULTIPLY -> round(a * b, Math.fma(a, b, -(a * b)), mode);
      case DIVIDE -> round(a / b, Math.fma(-(a / b), b, a) * Math.signum(b), mode);
      case SQUARE_ROOT -> round(Math.sqrt(a), Math.fma(-Math.sqrt(a), Math.sqrt(a), a), mode);
      case FUSED_MULTIPLY_ADD -> round(Math.fma(a, b, c), fusedError(a, b, c), mode);
      case CONVERT ->
          operation.to() instanceof IntegerFormat to ? toInteger(to, a, mode) : round(a, 0, mode);
      case EQUAL -> !givesFlags && a == b ? 1 : 0;
      case LESS -> !givesFlags && a < b ? 1 : 0;
      case AT_MOST -> !givesFlags && a <= b ? 1 : 0;
      case ROUND_TO_INTEGRAL, REMAINDER -> DECLINED;
    };
  }

  /** What rounding took from a sum, by Knuth's TwoSum. */
  private static double sumError(double a, double b) {
    double sum = a + b;
    double fromB = sum - a;
    return (a - (sum - fromB)) + (b - fromB);
  }

  /** The same for a fused multiply-add, to the nearest double, after Boldo and Muller. */
  private static double fusedError(double a, double b, double c) {
    double product = a * b;
    double productError = Math.fma(a, b, -product);
    double lower = c + productError;
    double gap = ((product + lower) - Math.fma(a, b, c)) + sumError(product, lower);
    return gap + sumError(c, productError);
  }

  private long fromInteger(IntegerFormat from, long bits, Rounding mode) {
    long number = from.signed() ? Type.signExtend(bits, from.width()) : bits;
    if (number >= SAFE_INTEGER || number < (from.signed() ? -SAFE_INTEGER : 0)) {
      return DECLINED;
    }
    double nearest = (double) number;
    return round(nearest, (double) (number - (long) nearest), mode);
  }

  private long toInteger(IntegerFormat to, double number, Rounding mode) {
    double size = Math.abs(number);
    long whole = (long) size;
    if (whole >= SAFE_INTEGER) {
      return DECLINED;
    }
    double rest = size - (double) whole;
    if (mode.increments(number < 0, (whole & 1) != 0, rest >= 0.5, rest != 0 && rest != 0.5)) {
      whole++;
    }
    whole = number < 0 ? -whole : whole;
    long bits = whole & Type.mask(to.width());
    if (to.signed() ? Type.signExtend(bits, to.width()) != whole : whole < 0 || bits != whole) {
      return DECLINED;
    }
    return !givesFlags ? bits : rest == 0 ? 0 : Flags.INEXACT;
  }

  /** Rounds the number that lies on the side of {@code nearest} which {@code error} gives. */
  private long round(double nearest, double error, Rounding mode) {
    var format = (FloatFormat) operation.to();
    int fractionBits = format.fractionBits();
    long bits = Double.doubleToRawLongBits(nearest);
    long sign = bits >>> 63 << format.width() - 1;
    if (nearest == 0 && mode != Rounding.TOWARD_NEGATIVE) {
      return givesFlags ? 0 : sign;
    }
    // The error's sign alone does not tell whether a double was a tie.
    boolean mayBeTie = mode == Rounding.NEAREST_AWAY && fractionBits == FRACTION && error != 0;
    if (nearest == 0 || mayBeTie || !Double.isFinite(nearest)) {
      return DECLINED;
    }
    int guard = 3;
    long significand =
        ((bits & Type.mask(FRACTION) | 1L << FRACTION) << guard)
            + (error == 0 ? 0 : (error < 0) == (nearest < 0) ? 1 : -1);
    int top = 63 - Long.numberOfLeadingZeros(significand);
    int biased = Math.getExponent(nearest) + top - FRACTION - guard + format.bias();
    if (biased < 1 || biased > 2 * format.bias()) {
      return DECLINED;
    }
    long kept = significand >>> top - fractionBits;
    long lost = significand << fractionBits - top;
    boolean up = mode.increments(nearest < 0, (kept & 1) != 0, lost < 0, lost << 1 != 0);
    long magnitude = ((long) (biased - 1) << fractionBits) + kept + (up ? 1 : 0);
    if (magnitude >>> fractionBits > 2L * format.bias()) {
      return DECLINED;
    }
    return !givesFlags ? sign | magnitude : lost == 0 ? 0 : Flags.INEXACT;
  }
}
