package dev.opwright.emulator;

import java.util.ArrayList;
import java.util.List;

/** A device that notes each access, and reads as 0x10 more than the low byte of its address. */
final class AccessLog implements Device {
  private final List<String> seen = new ArrayList<>();

  @Override
  public long read(long address, int cells) {
    seen.add("r%x".formatted(address));
    return address + 0x10 & 0xFF;
  }

  @Override
  public void write(long address, int cells, long value) {
    seen.add("w%x=%x".formatted(address, value));
  }

  @Override
  public String toString() {
    return String.join(" ", seen);
  }
}
