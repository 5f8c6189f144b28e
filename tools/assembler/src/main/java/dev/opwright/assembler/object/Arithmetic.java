package dev.opwright.assembler.object;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.behaviour.Type;

/**
 * A dialect's numbers.
 *
 * @param bits results wrap at this width
 * @param truth what a comparison that holds gives
 * @param logicalTruth the same for {@code &&}, {@code ||} and {@code !}
 * @param wrapsShifts whether a shift takes its count modulo {@code bits}
 */
public record Arithmetic(
    int bits,
    boolean signed,
    long truth,
    long logicalTruth,
    Overflow overflow,
    boolean wrapsShifts) {
  public static final Arithmetic EXACT = new Arithmetic(64, true, -1, -1, Overflow.ERROR);

  /** What becomes of a value that does not fit its place. */
  public enum Overflow {
    ERROR,
    /** As {@link #ERROR}, but on a 32-bit machine {@code 0xFFFFFFFF} is also -1. */
    ERROR_BEYOND_WORD,
    /** It is cut, with a warning. */
    CUT
  }

  public Arithmetic(int bits, boolean signed, long truth, long logicalTruth, Overflow overflow) {
    this(bits, signed, truth, logicalTruth, overflow, false);
  }

  public long wrap(long value) {
    return signed ? value << -bits >> -bits : value << -bits >>> -bits;
  }

  /** The result of an operator. A prefix operator ignores {@code b}; no divisor is 0. */
  public long apply(Operator operator, long a, long b) {
    long count = wrapsShifts ? b & bits - 1 : b;
    boolean shiftsOut = count < 0 || count > 63;
    return wrap(
        switch (operator) {
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          case MODULO -> a % b;
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case SHIFT_LEFT -> shiftsOut ? 0 : a << count;
          case SHIFT_RIGHT -> a >> (shiftsOut ? 63 : count);
          case SHIFT_RIGHT_UNSIGNED -> shiftsOut ? 0 : (a & -1L >>> -bits) >>> count;
          case MINIMUM -> Math.min(a, b);
          case MAXIMUM -> Math.max(a, b);
          case LESS -> a < b ? truth : 0;
          case LESS_OR_EQUAL -> a <= b ? truth : 0;
          case GREATER -> a > b ? truth : 0;
          case GREATER_OR_EQUAL -> a >= b ? truth : 0;
          case EQUAL -> a == b ? truth : 0;
          case NOT_EQUAL -> a != b ? truth : 0;
          case AND -> a & b;
          case XOR -> a ^ b;
          case OR -> a | b;
          case OR_NOT -> a | ~b;
          case BOTH -> a != 0 && b != 0 ? logicalTruth : 0;
          case EITHER -> a != 0 || b != 0 ? logicalTruth : 0;
          case ONLY_ONE -> (a != 0) != (b != 0) ? logicalTruth : 0;
          case PLUS -> a;
          case NEGATE -> -a;
          case COMPLEMENT -> ~a;
          case NOT -> a == 0 ? logicalTruth : 0;
          case LOW -> a & 0xFF;
          case LOW_WORD -> a & 0xFFFF;
          case HIGH -> a >> 8 & 0xFF;
          case BANK -> a >> 16 & 0xFF;
          case ABSOLUTE -> Math.abs(a);
        });
  }

  /**
   * Whether a value, signed or not, fits in a width. In unsigned arithmetic, FFFFh is also -1.
   * Where values are cut, the complement of any that fits does too.
   */
  public boolean fits(long value, int width) {
    return width >= 64
        || value >> width == 0
        || value >> (signed && overflow == Overflow.CUT ? width : width - 1) == -1
        || !signed && value >> bits == 0 && Type.signExtend(value, bits) >> (width - 1) == -1;
  }

  /** The finding about a value that does not fit. */
  public Diagnostic tooWide(Text place, long value, int width) {
    String message = "%s does not fit in %d bits".formatted(show(value), width);
    long mask = Type.mask(width);
    return overflow == Overflow.CUT
        ? place.finding(AsmCode.TRUNCATED, message + ", and is cut to %#x".formatted(value & mask))
        : place
            .finding(AsmCode.OUT_OF_RANGE, message)
            .withHelp("to keep only its low bits, write `(...) & %d`".formatted(mask));
  }

  /** In decimal, and in hex too where that says more. */
  public static String show(long value) {
    return value < 10 ? Long.toString(value) : "%d (%#x)".formatted(value, value);
  }
}
