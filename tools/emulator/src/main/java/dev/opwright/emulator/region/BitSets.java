package dev.opwright.emulator.region;

import dev.opwright.passes.lattice.Lattice;
import java.util.BitSet;

/** Sets of small numbers as a lattice. No one changes a set once it is a state. */
record BitSets(int size) implements Lattice<BitSet> {
  @Override
  public BitSet bottom() {
    return new BitSet();
  }

  @Override
  public BitSet top() {
    var all = new BitSet();
    all.set(0, size);
    return all;
  }

  @Override
  public boolean leq(BitSet left, BitSet right) {
    return meet(left, right).equals(left);
  }

  @Override
  public BitSet join(BitSet left, BitSet right) {
    var either = (BitSet) left.clone();
    either.or(right);
    return either;
  }

  @Override
  public BitSet meet(BitSet left, BitSet right) {
    var both = (BitSet) left.clone();
    both.and(right);
    return both;
  }
}
