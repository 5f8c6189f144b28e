package dev.opwright.emulator.memory;

/** What a space calls for a range that holds a device. */
public interface Peripheral {
  long read(long address, int cells);

  void write(long address, int cells, long value);
}
