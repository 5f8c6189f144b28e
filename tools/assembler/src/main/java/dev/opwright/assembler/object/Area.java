package dev.opwright.assembler.object;

import dev.opwright.images.Cells;
import dev.opwright.isa.state.Memory;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A region of a memory, in which sections are placed. Addresses and the size count cells.
 *
 * @param size 0 for a whole memory, where no region is declared
 * @param fill if given, the output covers the whole region, and unused cells hold this
 * @param load where the output holds the region; otherwise at its address
 * @param file a file of its own, or {@link #NO_FILE}; otherwise the main output
 * @param sections those that go here, beside the section of the region's own name
 * @param bank which of the regions at one address it is
 */
public record Area(
    String name,
    Memory memory,
    long address,
    long size,
    OptionalLong fill,
    OptionalLong load,
    Optional<String> file,
    List<String> sections,
    OptionalInt bank) {
  public Area(
      String name,
      Memory memory,
      long address,
      long size,
      OptionalLong fill,
      OptionalLong load,
      Optional<String> file,
      List<String> sections) {
    this(name, memory, address, size, fill, load, file, sections, OptionalInt.empty());
  }

  public static final String NO_FILE = "none";

  public static Area of(
      String name, Memory memory, long address, long size, Optional<String> file) {
    return new Area(
        name, memory, address, size, OptionalLong.empty(), OptionalLong.empty(), file, List.of());
  }

  /** A number that no bank can have becomes one that declaring the region refuses. */
  public static OptionalInt bankOf(OptionalLong number) {
    return number.stream().mapToInt(it -> it == (int) it ? (int) it : -1).findFirst();
  }

  public static Area whole(Memory memory) {
    return of(memory.name(), memory, 0, 0, Optional.empty());
  }

  Area loadedAt(long other) {
    return new Area(
        name, memory, address, size, fill, OptionalLong.of(other), file, sections, bank);
  }

  public boolean declared() {
    return size != 0;
  }

  public Cells cells() {
    return new Cells(memory.cellBits(), memory.order());
  }

  public boolean reservesOnly() {
    return file.orElse("").equals(NO_FILE);
  }

  /** The highest address. */
  public long last() {
    return declared() ? address + size - 1 : -1L >>> (64 - memory.addressBits());
  }

  public boolean holds(long other) {
    return Long.compareUnsigned(other - address, last() - address) <= 0;
  }

  /** Where the output holds the cell that runs at an address. */
  public long loadOf(long other) {
    return other - address + load.orElse(address);
  }

  /** Stores a value in {@code count} cells, in the memory's order. */
  public void put(byte[] bytes, int position, int count, long value) {
    if (memory.cellBits() == Byte.SIZE) {
      for (int cell = 0; cell < count; cell++) {
        bytes[position + (memory.bigEndian() ? count - 1 - cell : cell)] =
            (byte) (value >> Math.min(63, cell * Byte.SIZE));
      }
      return;
    }
    Cells cells = cells();
    for (int cell = 0; cell < count; cell++) {
      int shift = Math.min(63, (memory.bigEndian() ? count - 1 - cell : cell) * cells.bits());
      cells.put(bytes, position + cell * cells.bytes(), value >> shift);
    }
  }
}
