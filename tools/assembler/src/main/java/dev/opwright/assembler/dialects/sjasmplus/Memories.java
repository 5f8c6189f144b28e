package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.object.Written;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** The memories of the devices, as the fragments fill them in the order of the source. */
final class Memories {
  private final Devices devices;
  private final IntFunction<Written> fragments;
  private final Map<Device, byte[]> contents = new HashMap<>();
  private final Map<Device, BitSet> open = new HashMap<>();
  private int next;

  Memories(Devices devices, IntFunction<Written> fragments) {
    this.devices = devices;
    this.fragments = fragments;
  }

  /** Writes the fragments before this one. */
  void advanceTo(int fragment) {
    for (; next < fragment; next++) {
      Devices.Mapping mapping = devices.at(next);
      Written written = fragments.apply(next);
      for (Paging.Part part : mapping.paging().cut(written.place(), written.bytes().length)) {
        int offset = mapping.paging().offsetOf(part.page(), part.address());
        System.arraycopy(written.bytes(), part.from(), of(mapping.device()), offset, part.length());
        BitSet waiting = open.computeIfAbsent(mapping.device(), _ -> new BitSet());
        waiting.clear(offset, offset + part.length());
        written.open().get(part.from(), part.from() + part.length()).stream()
            .forEach(at -> waiting.set(offset + at));
      }
    }
  }

  /** All the pages of a device in a row. */
  byte[] of(Device device) {
    return contents.computeIfAbsent(device, Device::freshMemory);
  }

  private static int offset(Devices.Mapping mapping, long address) {
    return mapping.paging().offsetOf(mapping.paging().pageAt(address), address);
  }

  /** The bytes that the slots show from an address on. */
  byte[] read(Devices.Mapping mapping, int address, int length) {
    byte[] memory = of(mapping.device());
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; at++) {
      bytes[at] = memory[offset(mapping, address + at)];
    }
    return bytes;
  }

  /** Whether a byte still waits for a name. */
  boolean isOpen(Devices.Mapping mapping, int address) {
    return open.get(mapping.device()) instanceof BitSet waiting
        && waiting.get(offset(mapping, address));
  }
}
