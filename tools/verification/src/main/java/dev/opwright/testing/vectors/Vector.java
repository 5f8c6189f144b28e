package dev.opwright.testing.vectors;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A state, and the state after one step.
 *
 * @param ports the accesses to port spaces, in order
 * @param trap the trap that ends the step, and that no hook takes
 * @param delayed null if it is not compared
 */
record Vector(
    String name,
    State before,
    State after,
    OptionalLong cycles,
    List<PortAccess> ports,
    @Nullable String trap,
    @Nullable Delayed delayed) {
  /** The key for the cells of the code memory, unless another memory has that name. */
  static final String RAM = "ram";

  /** Registers by name, and for each memory's key its cells by address. */
  record State(Map<String, BigInteger> registers, Map<String, Map<Long, Long>> memories) {}

  /** The target of the jump that follows the delay slot, if the step leaves one pending. */
  record Delayed(OptionalLong target) {
    @Override
    public String toString() {
      return target.isEmpty() ? "none" : "%#x".formatted(target.getAsLong());
    }
  }

  record PortAccess(long address, long value, boolean write) {
    @Override
    public String toString() {
      return "%s %#x at %#x".formatted(write ? "write" : "read", value, address);
    }
  }
}
