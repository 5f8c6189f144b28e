package dev.opwright.isa.logic;

import dev.opwright.isa.behaviour.Expr;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Turns expressions into gates, one per bit, lowest bit first. */
public final class Circuit {
  private final Gates gates;
  private final Function<Expr, int[]> inputs;
  private final Map<Expr, int[]> built = new IdentityHashMap<>();
  private final int zero;
  private final int one;

  /**
   * {@code inputs} gives the bits of fields, addresses, locals, registers and calls of primitives.
   */
  public Circuit(Gates gates, Function<Expr, int[]> inputs) {
    this.gates = gates;
    this.inputs = inputs;
    this.zero = gates.constant(false);
    this.one = gates.constant(true);
  }

  public int[] bits(Expr expr) {
    int[] bits = built.get(expr);
    if (bits == null) {
      bits = build(expr);
      built.put(expr, bits);
    }
    return bits;
  }

  private int[] build(Expr expr) {
    return switch (expr) {
      case Expr.Const(int width, long value) -> constant(width, value);
      case Expr.Field _, Expr.Address _, Expr.Local _, Expr.Read _, Expr.Call _ ->
          inputs.apply(expr);
      case Expr.Slice(var of, int low, int width) -> Arrays.copyOfRange(bits(of), low, low + width);
      case Expr.Extend(var of, int width, boolean signed) -> extend(bits(of), width, signed);
      case Expr.Concat(var high, var low, int width) ->
          each(width, at -> at < low.width() ? bits(low)[at] : bits(high)[at - low.width()]);
      case Expr.Select(var condition, var then, var otherwise, _) ->
          choose(bits(condition)[0], bits(then), bits(otherwise));
      case Expr.Unary unary -> unary(unary);
      case Expr.Binary binary -> binary(binary);
    };
  }

  private int[] unary(Expr.Unary unary) {
    int[] a = bits(unary.of());
    int width = a.length;
    return switch (unary.op()) {
      case NOT -> not(a);
      case NEGATE -> negate(a);
      case REVERSE_BITS -> reversed(a);
      case TRAILING_ZEROS -> trailingZeros(a);
      case LEADING_ZEROS -> trailingZeros(reversed(a));
      case COUNT_ONES -> {
        int[] count = constant(width, 0);
        for (int bit : a) {
          count = add(count, constant(width, 0), bit);
        }
        yield count;
      }
    };
  }

  private int[] binary(Expr.Binary binary) {
    int[] a = bits(binary.left());
    int[] b = bits(binary.right());
    int width = a.length;
    return switch (binary.op()) {
      case ADD -> add(a, b, zero);
      case SUB -> add(a, not(b), one);
      case MUL -> multiply(a, b);
      case MUL_HIGH_UNSIGNED -> multiplyHigh(a, b, false);
      case MUL_HIGH_SIGNED -> multiplyHigh(a, b, true);
      case DIV_UNSIGNED -> divide(a, b).quotient;
      case REM_UNSIGNED -> divide(a, b).remainder;
      case DIV_SIGNED -> {
        int[] size = divide(magnitude(a), magnitude(b)).quotient;
        int flips = gates.and(gates.xor(a[width - 1], b[width - 1]), any(b));
        yield choose(flips, negate(size), size);
      }
      case REM_SIGNED -> {
        int[] size = divide(magnitude(a), magnitude(b)).remainder;
        yield choose(a[width - 1], negate(size), size);
      }
      case AND -> each(width, at -> gates.and(a[at], b[at]));
      case OR -> each(width, at -> gates.or(a[at], b[at]));
      case XOR -> xor(a, b);
      case SHIFT_LEFT -> reversed(shiftRight(reversed(a), b, zero));
      case SHIFT_RIGHT_UNSIGNED -> shiftRight(a, b, zero);
      case SHIFT_RIGHT_SIGNED -> shiftRight(a, b, a[width - 1]);
      case ROTATE_LEFT -> reversed(rotateRight(reversed(a), b));
      case ROTATE_RIGHT -> rotateRight(a, b);
      case EQUAL -> new int[] {gates.not(any(xor(a, b)))};
      case NOT_EQUAL -> new int[] {any(xor(a, b))};
      case LESS_UNSIGNED -> new int[] {less(a, b, false)};
      case LESS_SIGNED -> new int[] {less(a, b, true)};
      case AT_MOST_UNSIGNED -> new int[] {gates.not(less(b, a, false))};
      case AT_MOST_SIGNED -> new int[] {gates.not(less(b, a, true))};
    };
  }

  private static int[] each(int width, IntUnaryOperator bit) {
    int[] bits = new int[width];
    Arrays.setAll(bits, bit);
    return bits;
  }

  private int[] constant(int width, long value) {
    return each(width, at -> at < 64 && (value >>> at & 1) != 0 ? one : zero);
  }

  private int[] extend(int[] a, int width, boolean signed) {
    return each(width, at -> at < a.length ? a[at] : signed ? a[a.length - 1] : zero);
  }

  private static int[] reversed(int[] a) {
    return each(a.length, at -> a[a.length - 1 - at]);
  }

  private int[] not(int[] a) {
    return each(a.length, at -> gates.not(a[at]));
  }

  private int[] xor(int[] a, int[] b) {
    return each(a.length, at -> gates.xor(a[at], b[at]));
  }

  private int[] choose(int condition, int[] then, int[] otherwise) {
    if (condition == one || condition == zero) {
      return condition == one ? then : otherwise;
    }
    return each(then.length, at -> gates.choose(condition, then[at], otherwise[at]));
  }

  private int any(int[] a) {
    return Arrays.stream(a).reduce(zero, gates::or);
  }

  private int[] add(int[] a, int[] b, int carryIn) {
    int[] sum = new int[a.length];
    int carry = carryIn;
    for (int at = 0; at < a.length; at++) {
      int differ = gates.xor(a[at], b[at]);
      sum[at] = gates.xor(differ, carry);
      carry = gates.or(gates.and(a[at], b[at]), gates.and(differ, carry));
    }
    return sum;
  }

  private int[] negate(int[] a) {
    return add(not(a), constant(a.length, 0), one);
  }

  private int[] magnitude(int[] a) {
    return choose(a[a.length - 1], negate(a), a);
  }

  private int less(int[] a, int[] b, boolean signed) {
    int less = zero;
    for (int at = 0; at < a.length; at++) {
      int decides = signed && at == a.length - 1 ? a[at] : b[at];
      less = gates.choose(gates.xor(a[at], b[at]), decides, less);
    }
    return less;
  }

  private int[] multiply(int[] a, int[] b) {
    int[] product = constant(a.length, 0);
    for (int row = 0; row < b.length; row++) {
      int shift = row;
      int[] term = each(a.length, at -> at < shift ? zero : gates.and(a[at - shift], b[shift]));
      product = add(product, term, zero);
    }
    return product;
  }

  private int[] multiplyHigh(int[] a, int[] b, boolean signed) {
    int twice = 2 * a.length;
    int[] product = multiply(extend(a, twice, signed), extend(b, twice, signed));
    return Arrays.copyOfRange(product, a.length, twice);
  }

  private record Division(int[] quotient, int[] remainder) {}

  private Division divide(int[] a, int[] b) {
    int[] divisor = extend(b, a.length + 1, false);
    int[] quotient = new int[a.length];
    int[] rest = constant(a.length + 1, 0);
    for (int at = a.length - 1; at >= 0; at--) {
      int[] shifted = new int[rest.length];
      System.arraycopy(rest, 0, shifted, 1, a.length);
      shifted[0] = a[at];
      quotient[at] = gates.not(less(shifted, divisor, false));
      rest = choose(quotient[at], add(shifted, not(divisor), one), shifted);
    }
    return new Division(quotient, Arrays.copyOf(rest, a.length));
  }

  private int[] shiftRight(int[] a, int[] amount, int fill) {
    int[] result = a;
    for (int stage = 0; stage < amount.length; stage++) {
      int by = 1 << Math.min(stage, 7);
      int[] before = result;
      int[] moved = each(a.length, at -> at + by < a.length ? before[at + by] : fill);
      result = choose(amount[stage], moved, before);
    }
    return result;
  }

  private int[] rotateRight(int[] a, int[] amount) {
    int[] result = a;
    for (int stage = 0; stage < amount.length; stage++) {
      int by = (int) Long.remainderUnsigned(1L << stage, a.length);
      int[] before = result;
      result = choose(amount[stage], each(a.length, at -> before[(at + by) % a.length]), before);
    }
    return result;
  }

  private int[] trailingZeros(int[] a) {
    int[] count = constant(a.length, a.length);
    for (int at = a.length - 1; at >= 0; at--) {
      count = choose(a[at], constant(a.length, at), count);
    }
    return count;
  }
}
