package dev.opwright.isa.tree;

import java.math.BigInteger;

/** Bits in reading order: position 0 is the highest bit of the first byte. */
public record BitString(int length, BigInteger value) implements Comparable<BitString> {
  public static final BitString EMPTY = zeros(0);

  public static BitString zeros(int length) {
    return new BitString(length, BigInteger.ZERO);
  }

  public static BitString ones(int length) {
    return new BitString(length, BigInteger.ONE.shiftLeft(length).subtract(BigInteger.ONE));
  }

  public boolean get(int position) {
    return position < length && value.testBit(length - 1 - position);
  }

  public boolean isZero() {
    return value.signum() == 0;
  }

  public BitString append(BitString more) {
    return new BitString(length + more.length, value.shiftLeft(more.length).or(more.value));
  }

  /** Cut, or padded with zeros, at the end. */
  public BitString resize(int newLength) {
    return new BitString(newLength, value.shiftLeft(newLength - length));
  }

  public BitString slice(int start, int count) {
    return new BitString(count, resize(start + count).value.and(ones(count).value));
  }

  /** The bits that both have, over the shorter length. */
  public BitString and(BitString other) {
    int common = Math.min(length, other.length);
    return new BitString(common, resize(common).value.and(other.resize(common).value));
  }

  /** As bytes, the last padded with zeros. */
  public byte[] toBytes() {
    byte[] bytes = new byte[Math.ceilDiv(length, 8)];
    for (int at = 0; at < length; at++) {
      bytes[at / 8] |= (byte) (get(at) ? 0x80 >> at % 8 : 0);
    }
    return bytes;
  }

  @Override
  public int compareTo(BitString other) {
    return length != other.length ? length - other.length : value.compareTo(other.value);
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    for (int at = 0; at < length; at++) {
      text.append(at > 0 && at % 8 == 0 ? " " : "").append(get(at) ? '1' : '0');
    }
    return text.toString();
  }
}
