package dev.opwright.testing.programs;

import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import org.jspecify.annotations.Nullable;

/** Where a value is kept: one register or element, or one cell. */
sealed interface Location {
  int width();

  /**
   * Its index or its address, which an instruction that reaches it is likely to have in a field.
   */
  long number();

  record Slot(Register register, int index) implements Location {
    int slot() {
      return register.firstSlot() + index;
    }

    @Override
    public int width() {
      return register.width();
    }

    @Override
    public long number() {
      return index;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot element && element.slot() == slot();
    }

    @Override
    public int hashCode() {
      return slot();
    }
  }

  record Cell(Memory memory, long address) implements Location {
    @Override
    public int width() {
      return memory.cellBits();
    }

    @Override
    public long number() {
      return address;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Cell cell
          && cell.address == address
          && cell.memory.index() == memory.index();
    }

    @Override
    public int hashCode() {
      return Long.hashCode(address);
    }
  }
}
