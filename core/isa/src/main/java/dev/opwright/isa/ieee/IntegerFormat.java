package dev.opwright.isa.ieee;

import java.math.BigInteger;

/** A plain binary or two's complement integer. */
public record IntegerFormat(int width, boolean signed) implements NumberFormat {
  BigInteger least() {
    return signed ? BigInteger.ONE.shiftLeft(width - 1).negate() : BigInteger.ZERO;
  }

  BigInteger largest() {
    return BigInteger.ONE.shiftLeft(signed ? width - 1 : width).subtract(BigInteger.ONE);
  }

  /** The number that some bits stand for. */
  public BigInteger number(BigInteger bits) {
    return signed && bits.testBit(width - 1)
        ? bits.subtract(BigInteger.ONE.shiftLeft(width))
        : bits;
  }

  /** The low bits of a number. */
  public BigInteger bits(BigInteger number) {
    return number.and(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE));
  }

  @Override
  public String toString() {
    return (signed ? "s" : "u") + width;
  }
}
