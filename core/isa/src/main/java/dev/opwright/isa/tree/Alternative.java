package dev.opwright.isa.tree;

import dev.opwright.isa.model.BitField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variant whose elements have been merged into one mask and one pattern.
 *
 * @param index its position in its rule
 * @param calls its subrules, in order
 * @param returned the bits that it returns, if it does
 */
public record Alternative(
    int index,
    Grammar.Variant variant,
    BitString mask,
    BitString pattern,
    List<Call> calls,
    @Nullable BitField returned) {

  /** A subrule that reads from a bit offset on, or else the {@code gathered} bits. */
  public record Call(String key, int rule, int offset, @Nullable BitField gathered) {
    @Override
    public String toString() {
      return key + "@" + (gathered == null ? offset : gathered);
    }
  }
}
