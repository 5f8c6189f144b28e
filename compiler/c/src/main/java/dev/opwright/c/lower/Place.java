package dev.opwright.c.lower;

import dev.opwright.c.tree.Structure;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import org.jspecify.annotations.Nullable;

/** Where an object is. */
sealed interface Place {
  /** A variable whose address is never taken. */
  record InTemp(Temp temp) implements Place {}

  /** The base is a multiple of {@code baseAlignment}. */
  record InMemory(
      Value base, int baseAlignment, long offset, boolean isVolatile, Structure.@Nullable Bits bits)
      implements Place {
    static InMemory at(Value address, int alignment) {
      return new InMemory(address, alignment, 0, false, null);
    }

    InMemory plus(long bytes, Structure.@Nullable Bits field) {
      return new InMemory(base, baseAlignment, offset + bytes, isVolatile, field);
    }

    InMemory volatileIf(boolean condition) {
      return condition ? new InMemory(base, baseAlignment, offset, true, bits) : this;
    }

    int alignment() {
      return alignmentAt(baseAlignment, offset);
    }
  }

  /** What is known of the alignment of an address that lies so far past an aligned one. */
  static int alignmentAt(int alignment, long offset) {
    return (int) Long.lowestOneBit(alignment | offset);
  }
}
