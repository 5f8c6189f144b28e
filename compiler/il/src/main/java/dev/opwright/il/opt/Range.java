package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.passes.lattice.Lattice;

/** The values from {@code low} to {@code high}, as normalised and signed. */
record Range(long low, long high) {
  static final Range EMPTY = new Range(Long.MAX_VALUE, Long.MIN_VALUE);
  static final Range BOOLEAN = new Range(0, 1);
  static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);
  static final Lattice<Range> LATTICE = new ByInclusion();

  private static final Range WORD = ofBits(32, true);
  private static final Range SMALL = ofBits(62, true);
  private static final long[] LOW_STOPS = {0, -0x80, -0x8000, Integer.MIN_VALUE};
  private static final long[] HIGH_STOPS = {1, 0x7f, 0xff, 0x7fff, 0xffff, Integer.MAX_VALUE};

  private static final class ByInclusion implements Lattice<Range> {
    @Override
    public Range top() {
      return ALL;
    }

    @Override
    public Range bottom() {
      return EMPTY;
    }

    @Override
    public boolean leq(Range lower, Range upper) {
      return lower.within(upper);
    }

    @Override
    public Range join(Range a, Range b) {
      return new Range(Math.min(a.low, b.low), Math.max(a.high, b.high));
    }

    @Override
    public Range meet(Range a, Range b) {
      var common = new Range(Math.max(a.low, b.low), Math.min(a.high, b.high));
      return common.low > common.high ? EMPTY : common;
    }
  }

  static Range exactly(long value) {
    return new Range(value, value);
  }

  static Range of(Type type) {
    return type.bits() == 32 ? WORD : ALL;
  }

  /** What extending fewer than 64 bits can give. */
  static Range ofBits(int bits, boolean signed) {
    return signed
        ? new Range(-1L << (bits - 1), (1L << (bits - 1)) - 1)
        : new Range(0, (1L << bits) - 1);
  }

  boolean isConstant() {
    return low == high;
  }

  boolean within(Range other) {
    return low >= other.low && high <= other.high;
  }

  /** Rounded out to the bounds of the usual integer types, so that loops settle quickly. */
  Range widened() {
    long newLow = Long.MIN_VALUE;
    long newHigh = Long.MAX_VALUE;
    for (long stop : LOW_STOPS) {
      newLow = stop <= low ? Math.max(newLow, stop) : newLow;
    }
    for (long stop : HIGH_STOPS) {
      newHigh = stop >= high ? Math.min(newHigh, stop) : newHigh;
    }
    return new Range(newLow, newHigh);
  }

  /** This range if the type holds it, or else all of the type: the operation may wrap. */
  Range wrapped(Type type) {
    return within(of(type)) ? this : of(type);
  }

  static Range apply(Unary op, Type type, Range a) {
    if (a.isConstant()) {
      return exactly(op.apply(type, a.low));
    }
    if (op.keptBits() > 0) {
      Range kept = ofBits(op.keptBits(), op.extendsSign());
      return a.within(kept) ? a : kept;
    }
    return op == Unary.COPY ? a.wrapped(type) : of(type);
  }

  static Range apply(Binary op, Type type, Range a, Range b) {
    if (a.isConstant() && b.isConstant() && op.isDefined(type, a.low, b.low)) {
      return exactly(op.apply(type, a.low, b.low));
    }
    return type.isFloat() ? of(type) : bound(op, type, a, b).wrapped(type);
  }

  private static Range bound(Binary op, Type type, Range a, Range b) {
    boolean small = a.within(SMALL) && b.within(SMALL);
    boolean natural = a.low >= 0 && b.low >= 0;
    int count = (int) b.low & (type.bits() - 1);
    return switch (op) {
      case ADD -> small ? new Range(a.low + b.low, a.high + b.high) : ALL;
      case SUB -> small ? new Range(a.low - b.high, a.high - b.low) : ALL;
      case MUL ->
          natural && a.within(WORD) && b.within(WORD)
              ? new Range(a.low * b.low, a.high * b.high)
              : ALL;
      case DIV, UDIV -> natural && b.low > 0 ? new Range(0, a.high / b.low) : ALL;
      case REM -> b.low > 0 ? new Range(a.low >= 0 ? 0 : 1 - b.high, b.high - 1) : ALL;
      case UREM -> b.low > 0 ? new Range(0, b.high - 1) : ALL;
      case AND -> {
        if (natural) {
          yield new Range(0, Math.min(a.high, b.high));
        }
        yield a.low >= 0 || b.low >= 0 ? new Range(0, a.low >= 0 ? a.high : b.high) : cover(a, b);
      }
      case OR, XOR -> cover(a, b);
      case SHL ->
          b.isConstant() && a.within(WORD) && count < 32
              ? new Range(a.low << count, a.high << count)
              : ALL;
      case SAR -> b.isConstant() ? new Range(a.low >> count, a.high >> count) : ALL;
      case SHR -> {
        if (a.low >= 0) {
          yield new Range(0, b.isConstant() ? a.high >> count : a.high);
        }
        yield b.isConstant() && count > 0 ? ofBits(type.bits() - count, false) : ALL;
      }
    };
  }

  /** The least range of whole bits that holds both; bitwise operations stay inside it. */
  private static Range cover(Range a, Range b) {
    Range both = LATTICE.join(a, b);
    long largest = Math.max(both.high, ~both.low);
    long mask = largest == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(largest);
    return new Range(both.low < 0 ? ~mask : 0, mask);
  }

  static Range apply(Relation relation, Type type, Range a, Range b) {
    if (a.isConstant() && b.isConstant()) {
      return exactly(relation.holds(type, a.low, b.low) ? 1 : 0);
    }
    if (type.isFloat() || !(relation.negated() instanceof Relation opposite)) {
      return BOOLEAN;
    }
    if (always(relation, a, b)) {
      return exactly(1);
    }
    return always(opposite, a, b) ? exactly(0) : BOOLEAN;
  }

  private static boolean always(Relation relation, Range a, Range b) {
    return switch (relation) {
      case NE -> a.high < b.low || b.high < a.low;
      case SLT -> a.high < b.low;
      case SLE -> a.high <= b.low;
      case ULT -> a.low >= 0 && a.high < b.low;
      case ULE -> a.low >= 0 && (a.high <= b.low || a.high == 0);
      case SGT, SGE, UGT, UGE -> always(relation.swapped(), b, a);
      default -> false;
    };
  }
}
