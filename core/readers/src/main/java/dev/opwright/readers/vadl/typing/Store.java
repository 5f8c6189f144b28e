package dev.opwright.readers.vadl.typing;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.state.Register;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A piece of the processor's state, of at most 64 bits an element.
 *
 * @param count the elements of a register file; 0 for anything else
 * @param wired the elements that have a fixed value
 * @param limb which part of a wide register it is, if it is declared as one
 */
public record Store(
    String name,
    Kind kind,
    int width,
    int count,
    Map<Integer, Long> wired,
    Register.@Nullable Limb limb) {
  /** Needs no declaration. */
  static final Store CYCLE_COUNT =
      new Store("cycle_count", Kind.HIDDEN_REGISTER, Long.SIZE, 0, Map.of());

  Store(String name, Kind kind, int width, int count, Map<Integer, Long> wired) {
    this(name, kind, width, count, wired, null);
  }

  public String declaredName() {
    return limb == null ? name : limb.whole();
  }

  /** What a store is. */
  public enum Kind {
    REGISTER,
    HIDDEN_REGISTER,
    LITTLE_MEMORY,
    BIG_MEMORY,
    COUNTER
  }

  public boolean isMemory() {
    return kind == Kind.LITTLE_MEMORY || kind == Kind.BIG_MEMORY;
  }

  /**
   * Bits of a store.
   *
   * @param index the element or the address, if the store has several
   * @param whole the bits of the element, or of the cells that are accessed together
   */
  public record Part(Store store, @Nullable Expr index, int whole, int low, int width) {
    static Part all(Store store, @Nullable Expr index, int width) {
      return new Part(store, index, width, 0, width);
    }

    Part slice(int from, int bits) {
      return new Part(store, index, whole, low + from, bits);
    }

    boolean overlaps(Part other) {
      return store.equals(other.store)
          && Objects.equals(index, other.index)
          && low < other.low + other.width
          && other.low < low + width;
    }
  }
}
