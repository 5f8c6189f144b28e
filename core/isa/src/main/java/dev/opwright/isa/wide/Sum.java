package dev.opwright.isa.wide;

import org.jspecify.annotations.Nullable;

/** A sum or a difference, with the flags that it raises. */
public record Sum(Wide value, Wide carry, Wide overflow) {
  public static Sum of(Wide a, Wide b, @Nullable Wide carryIn) {
    Wide carried = carryIn != null ? carryIn : a.sign().like(0);
    Wide value = a.add(b).add(carried.resize(a.width(), false));
    return new Sum(value, a.carry(value, carried), a.xor(value).and(b.xor(value)).sign());
  }

  /** Its carry is a borrow. */
  public static Sum difference(Wide a, Wide b, @Nullable Wide borrowIn) {
    Wide borrowed = borrowIn != null ? borrowIn : a.sign().like(0);
    Wide value = a.subtract(b).subtract(borrowed.resize(a.width(), false));
    Wide borrow = a.less(b, false).or(borrowed.and(a.equal(b)));
    return new Sum(value, borrow, a.xor(b).and(a.xor(value)).sign());
  }

  /** The value, or the end of the range that it has passed. {@code first} is the left operand. */
  public Wide saturated(Wide first, boolean signed, boolean subtracts) {
    if (!signed) {
      return carry.select(value.like(subtracts ? 0 : -1), value);
    }
    return overflow.select(first.sign().select(least(), least().not()), value);
  }

  /** The most negative value of its width. */
  public Wide least() {
    Wide one = carry.like(1);
    return value.width() == 1 ? one : one.above(value.like(0).slice(0, value.width() - 1));
  }
}
