package dev.opwright.backend.derive;

/** What some instructions take. */
public record Cost(int cycles, int bytes) {
  public static final Cost NOTHING = new Cost(0, 0);

  public Cost plus(Cost other) {
    return new Cost(cycles + other.cycles, bytes + other.bytes);
  }

  /** Whether it is no worse by either measure. */
  boolean isAtMost(Cost other) {
    return cycles <= other.cycles && bytes <= other.bytes;
  }

  /** Orders by cycles, and then by bytes. */
  int rank() {
    return cycles * 64 + bytes;
  }
}
