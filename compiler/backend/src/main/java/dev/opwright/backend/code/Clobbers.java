package dev.opwright.backend.code;

import dev.opwright.backend.derive.Abi;

/**
 * What a call may change.
 *
 * @param cells how many of the first cells; {@link #ALL} if the caller itself may run again
 */
public record Clobbers(long registers, int cells) {
  public static final int ALL = Integer.MAX_VALUE;
  public static final Clobbers EVERYTHING = new Clobbers(-1, ALL);

  /** What the convention lets any function change. */
  public static Clobbers usual(Abi abi) {
    return new Clobbers(~abi.kept(), ALL);
  }

  public Clobbers and(Clobbers other) {
    return new Clobbers(registers | other.registers, Math.max(cells, other.cells));
  }
}
