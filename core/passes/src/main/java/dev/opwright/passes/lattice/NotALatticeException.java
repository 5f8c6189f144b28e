package dev.opwright.passes.lattice;

import java.util.List;

/** A declared order is no lattice. */
public final class NotALatticeException extends IllegalArgumentException {
  private final List<Object> pair;

  NotALatticeException(Object first, Object second, String fault) {
    super("not a lattice: " + first + " and " + second + " " + fault);
    this.pair = List.of(first, second);
  }

  /** The two elements that have no join, or that lie above each other. */
  public List<Object> pair() {
    return pair;
  }
}
