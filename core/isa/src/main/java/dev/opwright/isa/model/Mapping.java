package dev.opwright.isa.model;

import dev.opwright.isa.state.Memory;

/** A register, or a view, that answers for some cells of a memory. */
public record Mapping(Memory memory, long address, Place place) {
  public int cells() {
    return place.width() / memory.cellBits();
  }

  public long last() {
    return address + cells() - 1;
  }
}
