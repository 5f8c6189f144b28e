package dev.opwright.emulator;

/**
 * Answers for some addresses of a memory or a port space. An access that lies wholly within the
 * device is one call, whatever its size, as is one that starts at a device of a single cell and
 * does not end in another. The machine's state and counts are exact during a call.
 */
public interface Device {
  /** The value of {@code cells} cells from an address on. */
  long read(long address, int cells);

  void write(long address, int cells, long value);
}
