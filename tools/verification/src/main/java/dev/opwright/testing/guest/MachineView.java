package dev.opwright.testing.guest;

import dev.opwright.assembler.MachineState;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;

/** An emulated machine, as the statements of a test see it. */
final class MachineView implements MachineState {
  private final Machine machine;
  private long cyclesBefore;

  MachineView(Machine machine) {
    this.machine = machine;
    this.cyclesBefore = machine.cycles();
  }

  @Override
  public long read(Place place) {
    return Internals.of(machine).get(place);
  }

  @Override
  public void write(Place place, long value) {
    Internals.of(machine).set(place, value);
  }

  @Override
  public long load(Memory memory, long address, int cells) {
    return machine.memory(memory.name()).read(address, cells);
  }

  @Override
  public void store(Memory memory, long address, int cells, long value) {
    machine.memory(memory.name()).write(address, cells, value);
  }

  @Override
  public long cycles() {
    return machine.cycles() - cyclesBefore;
  }

  @Override
  public void setCycles(long cycles) {
    cyclesBefore = machine.cycles() - cycles;
  }
}
