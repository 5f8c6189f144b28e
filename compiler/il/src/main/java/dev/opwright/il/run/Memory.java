package dev.opwright.il.run;

import dev.opwright.il.Aggregate;
import dev.opwright.il.IlCode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A guest's memory. From the bottom: a gap that holds null and the addresses of functions, the
 * stack (growing down), data, and the heap. So what the guest may touch is one range, from the
 * stack pointer to the end of the heap.
 */
final class Memory {
  private static final int MAX_BYTES = 1 << 30;
  private static final int STACK_BYTES = 16 << 20;

  private final long addressMask;
  private final int pointerSize;
  private final int stackLimit;
  private final int dataStart;
  private final int heapStart;
  private final long capacity;
  private ByteBuffer bytes;
  private int stackPointer;
  private int end;

  Memory(int pointerBits, ByteOrder order, int gap, long dataSize, int dataAlignment) {
    addressMask = -1L >>> (64 - pointerBits);
    pointerSize = pointerBits / 8;
    capacity =
        pointerBits == 16 ? 0xfff0 : Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 3);
    long spare = capacity - gap - dataSize - dataAlignment;
    if (spare < 0) {
      throw new Fault(
          IlCode.NO_ROOM, "%s bytes of data do not fit in %s".formatted(dataSize, capacity));
    }
    stackLimit = gap;
    dataStart = (int) Aggregate.alignUp(gap + Math.min(STACK_BYTES, spare / 2), dataAlignment);
    heapStart = (int) Aggregate.alignUp(dataStart + dataSize, 16);
    stackPointer = dataStart;
    end = heapStart;
    bytes = ByteBuffer.allocate(end + (1 << 20)).order(order);
  }

  int dataStart() {
    return dataStart;
  }

  int pointerSize() {
    return pointerSize;
  }

  /** The bits of a value that count as an address or a size. */
  long unsigned(long value) {
    return value & addressMask;
  }

  /** The same bits, as an offset. */
  long signed(long value) {
    int unused = 64 - 8 * pointerSize;
    return value << unused >> unused;
  }

  int stackPointer() {
    return stackPointer;
  }

  void release(int earlierStackPointer) {
    stackPointer = earlierStackPointer;
  }

  int push(long size, int alignment) {
    long address = (stackPointer - unsigned(size)) & -alignment;
    if (address < stackLimit || address > stackPointer) {
      throw new Fault(IlCode.STACK_OVERFLOW, "stack overflow");
    }
    stackPointer = (int) address;
    return stackPointer;
  }

  /** Moves the end of the heap, and gives its old end or -1. */
  long moveBreak(long increment) {
    int old = end;
    if (increment < heapStart - old || increment > capacity - old) {
      return -1;
    }
    end += (int) increment;
    if (end > bytes.capacity()) {
      int room = (int) Math.min(capacity, 2L * end);
      bytes = ByteBuffer.wrap(Arrays.copyOf(bytes.array(), room)).order(bytes.order());
    } else if (end < old) {
      Arrays.fill(bytes.array(), end, old, (byte) 0);
    }
    return old;
  }

  /** The index of a range that the guest owns. */
  int check(long address, long size) {
    long at = address & addressMask;
    if (at < stackPointer || at > end - size) {
      throw outside(at, size);
    }
    return (int) at;
  }

  private Fault outside(long at, long size) {
    boolean nearNull = at >= 0 && at < stackLimit;
    return new Fault(
        IlCode.MEMORY_FAULT,
        "a %s-byte access at 0x%x is %s"
            .formatted(size, at, nearNull ? "through a null pointer" : "outside live memory"));
  }

  /** A checked view of a range. */
  ByteBuffer view(long address, long size) {
    if (size < 0) {
      throw outside(unsigned(address), size);
    }
    return size == 0 ? ByteBuffer.allocate(0) : bytes.slice(check(address, size), (int) size);
  }

  byte load8(long address) {
    return bytes.get(check(address, 1));
  }

  short load16(long address) {
    return bytes.getShort(check(address, 2));
  }

  int load32(long address) {
    return bytes.getInt(check(address, 4));
  }

  long load64(long address) {
    return bytes.getLong(check(address, 8));
  }

  void store8(long address, long value) {
    bytes.put(check(address, 1), (byte) value);
  }

  void store16(long address, long value) {
    bytes.putShort(check(address, 2), (short) value);
  }

  void store32(long address, long value) {
    bytes.putInt(check(address, 4), (int) value);
  }

  void store64(long address, long value) {
    bytes.putLong(check(address, 8), value);
  }

  long loadPointer(long address) {
    return switch (pointerSize) {
      case 2 -> unsigned(load16(address));
      case 4 -> unsigned(load32(address));
      default -> load64(address);
    };
  }

  void store(long address, long size, long value) {
    switch ((int) size) {
      case 1 -> store8(address, value);
      case 2 -> store16(address, value);
      case 4 -> store32(address, value);
      default -> store64(address, value);
    }
  }

  void copy(long source, long target, int size) {
    if (size > 0) {
      System.arraycopy(
          bytes.array(), check(source, size), bytes.array(), check(target, size), size);
    }
  }

  /** Copies an aggregate out of the frame that was just left. A bare {@code ret} gives null. */
  void copyResult(long source, long target, int size) {
    int live = stackPointer;
    stackPointer = stackLimit;
    if (source != 0) {
      copy(source, target, size);
    }
    stackPointer = live;
  }
}
