package dev.opwright.emulator.hosts;

import dev.opwright.emulator.engine.Controls;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import java.nio.ByteBuffer;
import java.util.List;

/** The arguments of the system call that is under way, and the memory that they point to. */
final class SystemCall {
  private static final int MAX_PATH = 4096;

  final ProcessMemory memory;
  final int wordCells;
  private final int wordBits;
  private final Controls controls;
  private final List<Place> arguments;

  SystemCall(Controls controls, List<Place> arguments, int wordBits, ProcessMemory memory) {
    this.controls = controls;
    this.arguments = arguments;
    this.memory = memory;
    this.wordBits = wordBits;
    this.wordCells = Math.max(1, wordBits / memory.space.memory().cellBits());
  }

  boolean isWide() {
    return wordBits > Integer.SIZE;
  }

  /** An argument of C's type int. */
  int integer(int index) {
    return (int) signed(index);
  }

  /** An argument of C's type unsigned int, such as flags. */
  long bits(int index) {
    return unsigned(index) & 0xFFFF_FFFFL;
  }

  long unsigned(int index) {
    if (index >= arguments.size()) {
      throw Unsupported.feature(
          "argument " + (index + 1) + " of this system call",
          "list more `arguments` in `host linux`");
    }
    return controls.get(arguments.get(index));
  }

  long signed(int index) {
    return Type.signExtend(unsigned(index), arguments.get(index).width());
  }

  /** A position in a file. On a 32-bit processor it takes two arguments, the lower first. */
  long offset(int index) throws Errno {
    long offset = isWide() ? unsigned(index) : unsigned(index + 1) << 32 | unsigned(index);
    Errno.require(offset >= 0, Errno.INVALID);
    return offset;
  }

  String path(int index) throws Errno {
    long address = unsigned(index);
    for (int length = 0; length < MAX_PATH; length++) {
      if (memory.read(address + length, 1)[0] == 0) {
        return GrantedFolder.decode(memory.read(address, length));
      }
    }
    throw new Errno(Errno.NAME_TOO_LONG);
  }

  /** An empty structure, in the guest's byte order. */
  Struct struct(int bytes) {
    return struct(new byte[bytes]);
  }

  private Struct struct(byte[] bytes) {
    return new Struct(ByteBuffer.wrap(bytes).order(memory.space.memory().order()), isWide());
  }

  Struct read(long address, int bytes) throws Errno {
    return struct(memory.read(address, bytes));
  }

  /** The bytes of so many of C's longs or pointers. */
  int words(int count) {
    return count * (isWide() ? Long.BYTES : Integer.BYTES);
  }

  /** Stores a structure where an argument points. */
  void put(int index, Struct struct) throws Errno {
    put(index, struct.bytes().array());
  }

  void put(int index, byte[] bytes) throws Errno {
    memory.require(unsigned(index), bytes.length, true);
    memory.write(unsigned(index), bytes);
  }

  /** The same, unless the argument is null. */
  void offer(int index, Struct struct) throws Errno {
    if (unsigned(index) != 0) {
      put(index, struct);
    }
  }

  /** Stores 64 bits in cells of any size, and gives the address after them. */
  long put64(long address, long value) throws Errno {
    int cells = 64 / memory.space.memory().cellBits();
    memory.require(address, cells, true);
    memory.space.store(address, cells, value);
    return address + cells;
  }
}
