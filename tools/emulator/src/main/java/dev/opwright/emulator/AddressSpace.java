package dev.opwright.emulator;

import dev.opwright.isa.state.Memory;

/**
 * One memory or port space of a machine. Addresses count cells, and ranges include both ends. A
 * memory starts as RAM throughout; a port space starts empty, reading all ones. A later range
 * covers an earlier one.
 *
 * <p>Reads and writes made here go to the storage itself: they pass ROM, and no device sees them.
 */
public interface AddressSpace {
  /** The cell and address widths, and the order of cells. */
  Memory memory();

  default long read(long address) {
    return read(address, 1);
  }

  /** Several cells as one value, in the memory's order. */
  long read(long address, int cells);

  default void write(long address, long value) {
    write(address, 1, value);
  }

  void write(long address, int cells, long value);

  /** Cells as an image holds them: each in whole bytes. */
  byte[] readBytes(long address, int cells);

  void writeBytes(long address, byte[] bytes);

  void ram(long first, long last);

  /** The guest's writes to the range have no effect. */
  void rom(long first, long last);

  /** The guest's accesses to the range are faults. */
  void unmap(long first, long last);

  default void attach(long first, long last, Device device) {
    attach(first, last, -1, device);
  }

  /** Attaches a device that only decodes the address bits in {@code mask}. */
  void attach(long first, long last, long mask, Device device);
}
