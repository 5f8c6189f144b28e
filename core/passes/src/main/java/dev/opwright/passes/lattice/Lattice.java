package dev.opwright.passes.lattice;

/** A bounded lattice. No operation changes its arguments. */
public interface Lattice<E> {
  /** The element above all others. */
  E top();

  /** The element below all others. */
  E bottom();

  /** Whether {@code lower} lies at or below {@code upper}. */
  boolean leq(E lower, E upper);

  /** The least element at or above both. */
  E join(E left, E right);

  /** The greatest element at or below both. */
  E meet(E left, E right);

  /** Whether both are the same element. */
  default boolean equal(E left, E right) {
    return leq(left, right) && leq(right, left);
  }
}
