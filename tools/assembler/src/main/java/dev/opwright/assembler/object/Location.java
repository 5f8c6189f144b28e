package dev.opwright.assembler.object;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Where a fragment lies, as far as that is known. */
public class Location {
  /** The address that its labels count from. */
  public long address;

  /** Where its bytes are, which differs from the address only within a phase. */
  public long place;

  /** The size of its tail so far. */
  public long tailCells;

  /** Whether the address was known before linking. */
  public boolean settled;

  /** The same for fragments whose distances are known, even while their addresses are not. */
  public int run;

  public boolean relocatable;

  /** Whether it is in a section that is not loaded, so that its address means nothing. */
  public boolean dropped;

  /** The bank of its region. */
  public OptionalInt bank = OptionalInt.empty();

  /** The pages of the device that it is written into. */
  public @Nullable Paging paging;

  /** The bank of the cell that runs at an address. */
  public OptionalInt bankAt(long cell) {
    return paging != null && paging.isBanked() && paging.pageAt(cell) >= 0
        ? OptionalInt.of(paging.pageAt(cell))
        : bank;
  }
}
