package dev.opwright.c.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first contents of an object: zeros, and then the parts in their order.
 *
 * @param size that of the object, with the elements of a flexible array
 * @param overlaps whether a part may overwrite an earlier one
 */
public record Initializer(long size, List<Part> parts, boolean overlaps) {
  /**
   * One value. In a static object it is constant: a number, an address or a string.
   *
   * @param value null for zeros
   */
  public record Part(long offset, long size, Structure.@Nullable Bits bits, @Nullable Term value) {
    public Part with(long otherOffset, @Nullable Term other) {
      return new Part(otherOffset, size, bits, other);
    }
  }
}
