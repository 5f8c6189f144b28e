package dev.opwright.testing.programs;

import dev.opwright.isa.state.Memory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The RAM of a random program, whose cells become code or data as they are first needed. */
final class Territory {
  final Memory code;
  final long origin;
  final int size;

  /** What the image holds. */
  final long[] initial;

  private final BitSet used = new BitSet();
  private final Map<Memory, BitSet> data = new HashMap<>();

  Territory(Memory code, long origin, int size) {
    this.code = code;
    this.origin = origin;
    this.size = size;
    this.initial = new long[size];
  }

  /** A cell's position in the RAM of its memory, or -1. Other memories' RAM starts at 0. */
  int position(Memory memory, long address) {
    long offset = memory.equals(code) ? address - origin : address;
    return !memory.ports() && Long.compareUnsigned(offset, size) < 0 ? (int) offset : -1;
  }

  boolean isData(Memory memory, long address) {
    int at = position(memory, address);
    return at >= 0 && data.get(memory) instanceof BitSet cells && cells.get(at);
  }

  /** The unused cells of the code memory from an address on. */
  int room(long address) {
    int at = position(code, address);
    int next = at < 0 ? at : used.nextSetBit(at);
    return at < 0 ? 0 : (next < 0 ? size : next) - at;
  }

  void addData(Memory memory, long address, long first) {
    data.computeIfAbsent(memory, _ -> new BitSet()).set(position(memory, address));
    if (memory.equals(code)) {
      use(address, first);
    }
  }

  void use(long address, long value) {
    used.set(position(code, address));
    initial[position(code, address)] = value;
  }

  /** The cells up to the last one in use. */
  int extent() {
    return used.length();
  }
}
