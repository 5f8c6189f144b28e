package dev.opwright.assembler;

import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;

/** A running machine, as the statements of a test see it. */
public interface MachineState {
  long read(Place place);

  void write(Place place, long value);

  /** The value in so many cells, joined in the memory's order. */
  long load(Memory memory, long address, int cells);

  void store(Memory memory, long address, int cells, long value);

  long cycles();

  /** Counts cycles on from this number. */
  void setCycles(long cycles);
}
