package dev.opwright.isa.wide;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Primitive;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.behaviour.WideOperation;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A bit vector of any width, as formulas of 64 bits each, the lowest first. */
public final class Wide {
  /** Keeps formulas small, since limbs use each other many times over. */
  public interface Bounder {
    /** The same value, perhaps as a local that stands for it. */
    Expr bounded(Expr expr);
  }

  private static final int LIMB = 64;

  private final Bounder bounder;
  private final List<Expr> limbs;
  private final int width;

  private Wide(Bounder bounder, List<Expr> limbs) {
    this.bounder = bounder;
    this.limbs = limbs;
    this.width = (limbs.size() - 1) * LIMB + limbs.getLast().width();
  }

  public static Wide of(Bounder bounder, Expr expr) {
    return new Wide(bounder, List.of(bounder.bounded(expr)));
  }

  /** Limbs that are bounded already. */
  public static Wide ofLimbs(Bounder bounder, List<Expr> limbs) {
    return new Wide(bounder, limbs);
  }

  public static Wide call(Primitive primitive, List<Wide> operands) {
    List<Expr> limbs = operands.stream().flatMap(it -> it.limbs.stream()).toList();
    return build(
        operands.getFirst().bounder,
        primitive.width(),
        (low, bits) -> Exprs.call(primitive, limbs, low, bits));
  }

  /** The low bits of a number. */
  public static Wide constant(Bounder bounder, int width, BigInteger value) {
    return build(
        bounder, width, (low, bits) -> Exprs.constant(bits, value.shiftRight(low).longValue()));
  }

  /** {@code limb} is given each limb's lowest bit and width. */
  private static Wide build(Bounder bounder, int width, BiFunction<Integer, Integer, Expr> limb) {
    var limbs = new ArrayList<Expr>(1);
    for (int low = 0; low < width; low += LIMB) {
      limbs.add(bounder.bounded(limb.apply(low, Math.min(LIMB, width - low))));
    }
    return new Wide(bounder, limbs);
  }

  /** Several values as one, the first highest. */
  public static Wide join(List<Wide> parts) {
    Wide whole = parts.getLast();
    for (Wide part : parts.reversed().subList(1, parts.size())) {
      whole = part.above(whole);
    }
    return whole;
  }

  public int width() {
    return width;
  }

  public List<Expr> limbs() {
    return limbs;
  }

  /** The one formula of a value of at most 64 bits. */
  public Expr expr() {
    return limbs.getFirst();
  }

  /** Null unless it is a constant. */
  public @Nullable BigInteger value(boolean signed) {
    BigInteger value = BigInteger.ZERO;
    for (Expr limb : limbs.reversed()) {
      if (!(limb instanceof Expr.Const(int bits, long known))) {
        return null;
      }
      value = value.shiftLeft(bits).or(new BigInteger(Long.toUnsignedString(known)));
    }
    return signed && value.testBit(width - 1)
        ? value.subtract(BigInteger.ONE.shiftLeft(width))
        : value;
  }

  /** A constant of the same width. */
  public Wide like(long value) {
    return constant(bounder, width, BigInteger.valueOf(value));
  }

  private Wide with(Expr expr) {
    return of(bounder, expr);
  }

  /** At most 64 of its bits. */
  private Expr bits(int low, int count) {
    Expr first = limbs.get(low / LIMB);
    int here = Math.min(count, first.width() - low % LIMB);
    Expr lower = Exprs.slice(first, low % LIMB, here);
    return here == count ? lower : Exprs.concat(bits(low + here, count - here), lower);
  }

  public Wide slice(int low, int count) {
    return count == width ? this : build(bounder, count, (from, size) -> bits(low + from, size));
  }

  public Wide sign() {
    return slice(width - 1, 1);
  }

  public Wide above(Wide low) {
    int seam = low.width;
    return build(
        bounder,
        width + seam,
        (from, size) ->
            from + size <= seam
                ? low.bits(from, size)
                : from >= seam
                    ? bits(from - seam, size)
                    : Exprs.concat(bits(0, from + size - seam), low.bits(from, seam - from)));
  }

  public Wide resize(int wanted, boolean signed) {
    return wanted <= width
        ? slice(0, wanted)
        : build(
            bounder,
            wanted,
            (from, size) ->
                from < width
                    ? Exprs.resize(limbs.get(from / LIMB), size, signed)
                    : Exprs.resize(signed ? sign().expr() : Exprs.FALSE, size, true));
  }

  public Wide not() {
    return build(bounder, width, (low, _) -> Exprs.not(limbs.get(low / LIMB)));
  }

  /** An operation limb by limb: a bitwise one, or any on values of at most 64 bits. */
  public Wide apply(BinaryOp op, Wide other) {
    return build(
        bounder,
        width,
        (low, _) -> Exprs.binary(op, limbs.get(low / LIMB), other.limbs.get(low / LIMB)));
  }

  public Wide and(Wide other) {
    return apply(BinaryOp.AND, other);
  }

  public Wide or(Wide other) {
    return apply(BinaryOp.OR, other);
  }

  public Wide xor(Wide other) {
    return apply(BinaryOp.XOR, other);
  }

  /** With this bit as the condition. */
  public Wide select(Wide then, Wide otherwise) {
    return build(
        bounder,
        then.width,
        (low, _) ->
            Exprs.select(expr(), then.limbs.get(low / LIMB), otherwise.limbs.get(low / LIMB)));
  }

  private Wide limb(int index) {
    return new Wide(bounder, List.of(limbs.get(index)));
  }

  public Wide equal(Wide other) {
    Wide all = with(Exprs.TRUE);
    for (int at = 0; at < limbs.size(); at++) {
      all = all.and(limb(at).apply(BinaryOp.EQUAL, other.limb(at)));
    }
    return all;
  }

  public Wide isZero() {
    return equal(like(0));
  }

  public Wide less(Wide other, boolean signed) {
    Wide below = with(Exprs.FALSE);
    for (int at = 0; at < limbs.size(); at++) {
      BinaryOp op =
          signed && at == limbs.size() - 1 ? BinaryOp.LESS_SIGNED : BinaryOp.LESS_UNSIGNED;
      below = limb(at).apply(op, other.limb(at)).or(limb(at).equal(other.limb(at)).and(below));
    }
    return below;
  }

  public Wide add(Wide other) {
    var sum = new ArrayList<Expr>();
    Wide carry = with(Exprs.FALSE);
    for (int at = 0; at < limbs.size(); at++) {
      Wide own = limb(at);
      Wide total = own.apply(BinaryOp.ADD, other.limb(at));
      total = total.apply(BinaryOp.ADD, carry.resize(own.width, false));
      sum.add(total.expr());
      carry = at == limbs.size() - 1 ? carry : own.carry(total, carry);
    }
    return new Wide(bounder, sum);
  }

  /** The carry out of an addition to this value, which gave {@code sum} with {@code carryIn}. */
  public Wide carry(Wide sum, Wide carryIn) {
    return sum.less(this, false).or(carryIn.and(sum.equal(this)));
  }

  public Wide negate() {
    return width <= LIMB ? with(Exprs.unary(UnaryOp.NEGATE, expr())) : not().add(like(1));
  }

  public Wide subtract(Wide other) {
    return width <= LIMB ? apply(BinaryOp.SUB, other) : add(other.negate());
  }

  public Wide multiply(Wide other) {
    if (width <= LIMB) {
      return apply(BinaryOp.MUL, other);
    }
    Wide sum = like(0);
    for (int i = 0; i < limbs.size(); i++) {
      for (int j = 0; i + j < limbs.size(); j++) {
        Wide part =
            limb(i)
                .resize(LIMB, false)
                .multiplyLong(false, other.limb(j).resize(LIMB, false), false);
        sum = sum.add(part.resize(width, false).shifted(BinaryOp.SHIFT_LEFT, (i + j) * LIMB));
      }
    }
    return sum;
  }

  /** The product at twice the width. */
  public Wide multiplyLong(boolean signed, Wide other, boolean otherSigned) {
    if (width > LIMB) {
      return resize(2 * width, signed).multiply(other.resize(2 * width, otherSigned));
    }
    Wide high =
        apply(signed && otherSigned ? BinaryOp.MUL_HIGH_SIGNED : BinaryOp.MUL_HIGH_UNSIGNED, other);
    if (signed != otherSigned) {
      // Read as unsigned, a negative factor is too large by 2^width.
      Wide negative = (signed ? this : other).shifted(BinaryOp.SHIFT_RIGHT_SIGNED, width - 1);
      high = high.subtract(negative.and(signed ? other : this));
    }
    return high.above(multiply(other));
  }

  /** A shift or a rotation, by an amount below the width. */
  public Wide shift(BinaryOp op, Wide amount) {
    if (width <= LIMB) {
      return with(Exprs.binary(op, expr(), amount.expr()));
    }
    if (amount.value(false) instanceof BigInteger known
        && known.compareTo(BigInteger.valueOf(width)) < 0) {
      return shifted(op, known.intValue());
    }
    Wide result = this;
    for (int bit = 0; bit < amount.width && 1L << bit < width; bit++) {
      result = amount.slice(bit, 1).select(result.shifted(op, 1 << bit), result);
    }
    return result;
  }

  /** A shift or a rotation by any amount, with the meaning of its operator. */
  public Wide shiftAny(BinaryOp op, Wide amount) {
    Wide by = amount.resize(Math.max(amount.width, Short.SIZE), false);
    Wide limit = by.like(width);
    int needed = Integer.SIZE - Integer.numberOfLeadingZeros(width);
    if (op == BinaryOp.ROTATE_LEFT || op == BinaryOp.ROTATE_RIGHT) {
      Wide rest =
          by.width <= LIMB
              ? by.apply(BinaryOp.REM_UNSIGNED, limit)
              : call(new WideOperation(BinaryOp.REM_UNSIGNED, by.width), List.of(by, limit));
      return shift(op, rest.slice(0, needed));
    }
    Wide out = op == BinaryOp.SHIFT_RIGHT_SIGNED ? sign().resize(width, true) : like(0);
    return by.less(limit, false).select(shift(op, by.slice(0, needed)), out);
  }

  public Wide reverse() {
    return join(limbs.stream().map(it -> with(Exprs.unary(UnaryOp.REVERSE_BITS, it))).toList());
  }

  private Wide shifted(BinaryOp op, int by) {
    if (width <= LIMB || by == 0) {
      return by == 0 ? this : with(Exprs.binary(op, expr(), Exprs.constant(8, by)));
    }
    return switch (op) {
      case SHIFT_LEFT -> slice(0, width - by).above(like(0).slice(0, by));
      case ROTATE_LEFT -> slice(0, width - by).above(slice(width - by, by));
      case ROTATE_RIGHT -> slice(0, by).above(slice(by, width - by));
      default -> slice(by, width - by).resize(width, op == BinaryOp.SHIFT_RIGHT_SIGNED);
    };
  }

  /** Counts its ones, its leading zeros or its trailing zeros. */
  public Wide count(UnaryOp op) {
    Wide total = like(0);
    for (int step = 0; step < limbs.size(); step++) {
      Wide limb = limb(op == UnaryOp.TRAILING_ZEROS ? limbs.size() - 1 - step : step);
      Wide own = with(Exprs.unary(op, limb.expr())).resize(width, false);
      total =
          step == 0 || op == UnaryOp.COUNT_ONES
              ? own.add(total)
              : limb.isZero().select(own.add(total), own);
    }
    return total;
  }
}
