package dev.opwright.isa.state;

import java.nio.ByteOrder;

/**
 * An address space. Addresses count cells. In files, a cell takes whole bytes, in {@code order}.
 *
 * @param index its position among the processor's memories
 * @param ports whether it holds devices only, so that nothing can be loaded into it
 * @param holdsRegisters whether an access to it may read or change a register
 */
public record Memory(
    String name,
    int index,
    int cellBits,
    int addressBits,
    ByteOrder order,
    boolean ports,
    boolean holdsRegisters) {
  public Memory(
      String name, int index, int cellBits, int addressBits, ByteOrder order, boolean ports) {
    this(name, index, cellBits, addressBits, order, ports, false);
  }

  public int cellBytes() {
    return (cellBits + 7) / 8;
  }

  public boolean bigEndian() {
    return order == ByteOrder.BIG_ENDIAN;
  }
}
