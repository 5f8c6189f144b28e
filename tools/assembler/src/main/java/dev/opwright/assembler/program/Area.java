package dev.opwright.assembler.program;

import dev.opwright.assembler.Region;
import dev.opwright.images.Cells;
import dev.opwright.isa.state.Memory;

/**
 * A region, with its memory looked up.
 *
 * @param declared false for the region that is all of the code's memory, where no other is given
 */
public record Area(Region region, Memory memory, boolean declared) {
  public Cells cells() {
    return new Cells(memory.cellBits(), memory.order());
  }

  public boolean reservesOnly() {
    return region.file().orElse("").equals(Region.NO_FILE);
  }

  /** The highest address. */
  public long last() {
    return declared ? region.address() + region.size() - 1 : -1L >>> (64 - memory.addressBits());
  }

  public boolean holds(long address) {
    return Long.compareUnsigned(address - region.address(), last() - region.address()) <= 0;
  }
}
