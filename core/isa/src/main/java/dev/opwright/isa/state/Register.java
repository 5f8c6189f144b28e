package dev.opwright.isa.state;

import java.util.Map;

/**
 * A register, or a file of them. All start at zero.
 *
 * @param count 1 for a single register
 * @param firstSlot where it starts when all state is laid out in one array
 * @param hardwired the elements that always read as a constant and ignore writes
 */
public record Register(
    String name,
    int width,
    int count,
    boolean isFile,
    int firstSlot,
    Map<Integer, Long> hardwired,
    Kind kind) {
  /** Who sees a register. */
  public enum Kind {
    VISIBLE,
    /** Left out of register listings. */
    HIDDEN,
    /** A line that the outside drives. A behaviour may clear it, to take an edge. */
    INPUT
  }

  /** The bits of an index; at least one. */
  public int indexBits() {
    return Math.max(1, 32 - Integer.numberOfLeadingZeros(count - 1));
  }

  /** The slots it takes: a file is padded, so that no index can reach past it. */
  public int slots() {
    return isFile ? 1 << indexBits() : 1;
  }
}
