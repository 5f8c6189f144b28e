package dev.opwright.testing.programs;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The RAM of a random program, whose cells become code or data as they are first needed. */
final class Territory {
  final Memory code;
  final long origin;
  final int size;

  /** The present values of the data. A cell that an interrupt may have overwritten has none. */
  final Map<Location.Cell, Long> values = new HashMap<>();

  private final Description description;
  private final Set<Location.Cell> data = new HashSet<>();
  private final BitSet used = new BitSet();
  private final Map<Long, byte[]> instructions = new HashMap<>();
  private final Map<Long, Long> initial = new HashMap<>();

  Territory(Description description, long origin, int size) {
    this.description = description;
    this.code = description.code();
    this.origin = origin;
    this.size = size;
  }

  boolean isCode(Memory memory) {
    return memory.index() == code.index();
  }

  /** The RAM of other memories starts at 0. */
  boolean isRam(Memory memory, long address) {
    return !memory.ports()
        && Long.compareUnsigned(isCode(memory) ? address - origin : address, size) < 0
        && (address & ~Type.mask(memory.addressBits())) == 0
        && !(memory.holdsRegisters()
            && description.state().mappings().stream().anyMatch(it -> it.holds(memory, address)));
  }

  boolean isData(Location.Cell cell) {
    return data.contains(cell);
  }

  /** The unused cells of the code memory from an address on. */
  int room(long address) {
    if (!isRam(code, address)) {
      return 0;
    }
    int at = (int) (address - origin);
    int next = used.nextSetBit(at);
    return (next < 0 ? size : next) - at;
  }

  boolean isCrowded() {
    return used.cardinality() > size / 4;
  }

  /** Makes data of a cell, with a value in the image if it is new. */
  void addData(Location.Cell cell, long first) {
    if (data.add(cell) && isCode(cell.memory())) {
      used.set((int) (cell.address() - origin));
      initial.put(cell.address(), first);
      values.put(cell, first);
    }
  }

  void addCode(long address, byte[] bytes) {
    int at = (int) (address - origin);
    used.set(at, at + bytes.length / code.cellBytes());
    instructions.put(address, bytes);
  }

  /** Writes the image into an empty memory, and gives its bytes. */
  byte[] writeTo(AddressSpace space) {
    initial.forEach(space::write);
    instructions.forEach(space::writeBytes);
    return space.readBytes(origin, used.length());
  }
}
