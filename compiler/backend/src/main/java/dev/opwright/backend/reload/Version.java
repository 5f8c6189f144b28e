package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;

/** One value of a virtual register, or of a place in memory, within a block. */
final class Version {
  /** The virtual register, or {@link Abi#NONE} for a carry or a place in memory. */
  final int register;

  final int value;

  /** The step that defines it, or -1. */
  final int from;

  /** Where it is kept; {@link Abi#NONE} for a carry. */
  int home;

  /** The last step that reads it; past the end if a later block does. */
  int to;

  /** Whether it only records what memory happens to hold, so that nothing needs it. */
  boolean isCopy;

  Version(int register, int value, int from, int home) {
    this.register = register;
    this.value = value;
    this.from = from;
    this.home = home;
    this.to = from;
  }
}
