package dev.opwright.testing.lockstep;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells that one step loads, or stores, each with its last value. */
final class Accesses {
  /** One cell of one memory, and its value. */
  record Cell(Memory memory, long address, long value) {
    @Override
    public String toString() {
      return "%s[%#x]".formatted(memory.name(), address);
    }
  }

  final List<Cell> cells = new ArrayList<>();

  void add(Memory memory, long address, int count, long value) {
    for (int at = 0; at < count; at++) {
      long place = address + at & Type.mask(memory.addressBits());
      long part = value >>> shift(memory, at, count) & Type.mask(memory.cellBits());
      Cell earlier = find(memory, place);
      if (earlier != null) {
        cells.remove(earlier);
      }
      cells.add(new Cell(memory, place, part));
    }
  }

  static int shift(Memory memory, int position, int count) {
    return memory.cellBits() * (memory.bigEndian() ? count - 1 - position : position);
  }

  @Nullable Cell find(Memory memory, long address) {
    for (Cell cell : cells) {
      if (cell.address == address && cell.memory.index() == memory.index()) {
        return cell;
      }
    }
    return null;
  }
}
