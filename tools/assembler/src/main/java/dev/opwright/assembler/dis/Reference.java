package dev.opwright.assembler.dis;

import java.util.List;

/**
 * An address that code uses, or a number that may be one.
 *
 * @param sites the operands that spell it: none, one with all of it, or two with a part each
 * @param relative whether they count from their own address
 */
record Reference(Kind kind, long target, List<Site> sites, boolean relative) {
  /** From the surest to the least sure. */
  enum Kind {
    JUMP,
    /** The address of a load or a store. */
    ACCESS,
    /** A part of such an address: perhaps a table, perhaps an offset. */
    BASE,
    /** A number that is as wide as an address. */
    NUMBER,
    /** Two neighbouring numbers that are each half as wide. */
    HALVES
  }

  /**
   * An operand that is written as a number.
   *
   * @param place what its instruction is known by
   * @param address that of its instruction
   */
  record Site(long place, long address, int slot, long shown) {}

  boolean isCertain() {
    return relative || kind == Kind.JUMP || kind == Kind.ACCESS;
  }

  Reference as(Kind other) {
    return new Reference(other, target, sites, relative);
  }
}
