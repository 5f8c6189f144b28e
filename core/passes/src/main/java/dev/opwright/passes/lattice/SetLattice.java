package dev.opwright.passes.lattice;

import java.util.BitSet;

/** The subsets of {@code 0 .. size - 1}, ordered by inclusion. */
public record SetLattice(int size) implements Lattice<BitSet> {
  /** Refuses a negative size. */
  public SetLattice {
    if (size < 0) {
      throw new IllegalArgumentException("negative size " + size);
    }
  }

  @Override
  public BitSet top() {
    BitSet all = new BitSet(size);
    all.set(0, size);
    return all;
  }

  @Override
  public BitSet bottom() {
    return new BitSet();
  }

  @Override
  public boolean leq(BitSet lower, BitSet upper) {
    return meet(lower, upper).equals(lower);
  }

  @Override
  public BitSet join(BitSet left, BitSet right) {
    BitSet union = (BitSet) left.clone();
    union.or(right);
    return union;
  }

  @Override
  public BitSet meet(BitSet left, BitSet right) {
    BitSet intersection = (BitSet) left.clone();
    intersection.and(right);
    return intersection;
  }

  @Override
  public boolean equal(BitSet left, BitSet right) {
    return left.equals(right);
  }
}
