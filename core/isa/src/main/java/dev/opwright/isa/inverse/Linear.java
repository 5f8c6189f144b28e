package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.logic.Circuit;
import dev.opwright.isa.logic.Gates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A function in which each bit is an xor of field bits and a constant: casts, shifts, permutations,
 * complements. Gaussian elimination inverts it.
 */
final class Linear {
  /** The field bits in {@code field} together flip the value bits in {@code value}. */
  private record Row(long value, long field) {
    long pivot() {
      return Long.highestOneBit(value);
    }

    Row minus(Row other) {
      return (value & other.pivot()) == 0
          ? this
          : new Row(value ^ other.value, field ^ other.field);
    }
  }

  private final Access access;

  /** Reduced: no row has another's pivot. */
  private final List<Row> rows = new ArrayList<>();

  private Linear(Access access) {
    this.access = access;
    long base = access.at(0, Site.NOWHERE);
    // Low field bits go first, so a redundant bit is a high one and solutions are the smallest.
    for (int bit = 0; bit < access.width(); bit++) {
      Row row = new Row(access.at(1L << bit, Site.NOWHERE) ^ base, 1L << bit);
      for (Row earlier : rows) {
        row = row.minus(earlier);
      }
      if (row.value != 0) {
        Row added = row;
        rows.replaceAll(earlier -> earlier.minus(added));
        rows.add(added);
      }
    }
    rows.sort((a, b) -> Long.compareUnsigned(a.value, b.value));
  }

  /** Null unless the function can be seen to be linear. */
  static @Nullable Linear of(Access access) {
    var circuit =
        new Circuit(
            Degrees.GATES,
            leaf -> {
              int[] bits = new int[leaf.width()];
              Arrays.fill(bits, leaf instanceof Expr.Field ? Degrees.LINEAR : Degrees.FIXED);
              return bits;
            });
    boolean linear = Arrays.stream(circuit.bits(access.function())).allMatch(Degrees::isLinear);
    return linear ? new Linear(access) : null;
  }

  boolean oneToOne() {
    return rows.size() == access.width();
  }

  /** The smallest field that gives {@code value}, if any does. */
  Expr solve(Expr value) {
    Expr base = Formulas.withField(access.function(), Exprs.constant(access.width(), 0));
    Expr flipped = Exprs.resize(Exprs.binary(BinaryOp.XOR, value, base), 64, false);
    var masksByShift = new TreeMap<Integer, Long>();
    for (Row row : rows) {
      for (long bits = row.field; bits != 0; bits &= bits - 1) {
        int shift = Long.numberOfTrailingZeros(row.pivot()) - Long.numberOfTrailingZeros(bits);
        masksByShift.merge(shift, Long.lowestOneBit(bits), (a, b) -> a | b);
      }
    }
    Expr field = Exprs.constant(64, 0);
    for (var entry : masksByShift.entrySet()) {
      BinaryOp way = entry.getKey() < 0 ? BinaryOp.SHIFT_LEFT : BinaryOp.SHIFT_RIGHT_UNSIGNED;
      Expr moved = Exprs.binary(way, flipped, Exprs.constant(8, Math.abs(entry.getKey())));
      field =
          Exprs.binary(BinaryOp.XOR, field, Exprs.and(moved, Exprs.constant(64, entry.getValue())));
    }
    return Exprs.slice(field, 0, access.width());
  }

  /** The function's values, whether or not their fields are legal. */
  SortedValues neighbours(Site site, long signBit) {
    long base = access.at(0, site) ^ signBit;
    return SortedValues.in(
        Type.mask(rows.size()),
        index -> {
          long key = base;
          for (int at = 0; at < rows.size(); at++) {
            boolean wanted = (index >>> at & 1) != 0;
            key ^= wanted == ((base & rows.get(at).pivot()) != 0) ? 0 : rows.get(at).value;
          }
          return key;
        });
  }

  /** Tracks only how a bit depends on the field. */
  private static final class Degrees implements Gates {
    static final Degrees GATES = new Degrees();
    static final int ZERO = 0;
    static final int ONE = 1;

    /** Depends on the address alone. */
    static final int FIXED = 2;

    static final int LINEAR = 3;
    static final int HIGHER = 4;

    static boolean isLinear(int degree) {
      return degree != HIGHER;
    }

    @Override
    public int constant(boolean value) {
      return value ? ONE : ZERO;
    }

    @Override
    public int not(int a) {
      return xor(a, ONE);
    }

    @Override
    public int and(int a, int b) {
      int lesser = Math.min(a, b);
      int greater = Math.max(a, b);
      return lesser == ZERO ? ZERO : lesser == ONE || greater == FIXED ? greater : HIGHER;
    }

    @Override
    public int xor(int a, int b) {
      return a <= ONE && b <= ONE ? a ^ b : Math.max(a, b);
    }
  }
}
