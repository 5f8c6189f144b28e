package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the scratch registers hold where a block starts. All else is at home.
 *
 * @param live the virtual registers that are live there
 */
record Boundary(List<Entry> entries, BitSet live) {

  /**
   * @param register a virtual register, or {@link Abi#NONE} for a literal
   * @param literal its value, if it is one
   * @param isAway whether the register's home lacks the value
   */
  record Entry(int location, int register, int literal, boolean isAway) {
    boolean isLike(Entry other) {
      return location == other.location && register == other.register && literal == other.literal;
    }
  }

  boolean isAway(int register) {
    return entries.stream().anyMatch(it -> it.register == register && it.isAway);
  }

  Boundary keeping(Predicate<Entry> test) {
    return new Boundary(entries.stream().filter(test).toList(), live);
  }

  boolean has(Entry entry) {
    return entries.stream().anyMatch(entry::isLike);
  }
}
