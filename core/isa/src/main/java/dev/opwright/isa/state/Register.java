package dev.opwright.isa.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A register, or a file of them. All start at zero.
 *
 * @param count 1 for a single register
 * @param firstSlot where it starts when all state is laid out in one array
 * @param hardwired the elements that always read as a constant and ignore writes
 * @param limb set if it is part of a register of over 64 bits, whose limbs follow each other
 */
public record Register(
    String name,
    int width,
    int count,
    boolean isFile,
    int firstSlot,
    Map<Integer, Long> hardwired,
    Kind kind,
    @Nullable Limb limb) {

  /** Which part of a wide register this is. */
  public record Limb(String whole, int wholeWidth, int index) {
    /** As in {@code v_1_}, so that an index can follow. */
    public String name() {
      return whole + "_" + index + "_";
    }
  }

  public Register(
      String name,
      int width,
      int count,
      boolean isFile,
      int firstSlot,
      Map<Integer, Long> hardwired,
      Kind kind) {
    this(name, width, count, isFile, firstSlot, hardwired, kind, null);
  }

  /** Who sees a register. */
  public enum Kind {
    VISIBLE,
    /** Left out of register listings. */
    HIDDEN,
    /** A line that the outside drives. A behaviour may clear it, to take an edge. */
    INPUT,
    /** A peripheral's own state, which is no part of listings and text traces. */
    DEVICE,
    /** What behaviours read as {@code cycle_count}. */
    CYCLES
  }

  /** The name that the description declares. */
  public String declaredName() {
    return limb == null ? name : limb.whole;
  }

  public int declaredWidth() {
    return limb == null ? width : limb.wholeWidth;
  }

  /** Whether it is a whole register, or the lowest limb of one. */
  public boolean isFirstLimb() {
    return limb == null || limb.index == 0;
  }

  /** As a behaviour would write it: {@code a}, {@code x[5]} or {@code v[5][127..64]}. */
  public String text(String index) {
    return text(index, 0, width);
  }

  /** The same for some bits of a limb. */
  public String text(String index, int low, int bits) {
    String element = isFile ? declaredName() + "[" + index + "]" : declaredName();
    int first = limb == null ? 0 : limb.index * Long.SIZE + low;
    return limb == null ? element : element + "[" + (first + bits - 1) + ".." + first + "]";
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
