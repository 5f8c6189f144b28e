package dev.opwright.backend.derive;

import java.util.Arrays;

/**
 * One word that an instruction reads or writes: in a register that it names itself, in one that an
 * operand chooses, or in memory at an address that an operand gives.
 *
 * @param group the same for the words that one operand chooses together, such as those of a pair
 * @param part which of those it is; in memory, how many words it lies above the address
 * @param choices for each way to write the operand, the unit that this word then is
 * @param registers the same as a mask
 * @param address which of its pattern's immediates is the address, or -1 for a register
 * @param aligned whether that address must be a multiple of two words
 */
public record Port(
    int group, int part, int[] choices, long registers, int address, boolean aligned) {
  /** The groups from this on are not those of slots. */
  static final int FIXED = 16;

  public static Port of(int group, int part, int... choices) {
    long mask = 0;
    for (int unit : choices) {
      mask |= 1L << unit;
    }
    return new Port(group, part, choices, mask, -1, false);
  }

  public static Port fixed(int unit) {
    return of(FIXED + unit, 0, unit);
  }

  public boolean isMemory() {
    return address >= 0;
  }

  public boolean isSameAs(Port other) {
    return group == other.group && part == other.part;
  }

  @Override
  public String toString() {
    return group + "." + part + (isMemory() ? "@" + address : Arrays.toString(choices));
  }
}
