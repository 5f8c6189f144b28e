package dev.opwright.images.zx;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Snapshots in the SNA format. The registers are those of a {@code RANDOMIZE USR}. */
public final class Sna {
  public static final int BANK_SIZE = 0x4000;

  /** Where a 48K snapshot keeps its start address if BASIC's stack is gone. */
  public static final int SPARE_STACK = 0x4000;

  private static final int SPARE_STACK_128 = 0x6000;

  private Sna() {}

  /** Where a 48K snapshot of this memory has its stack, whose top the start address replaces. */
  public static int stackOf48(byte[] memory, int ramtop) {
    int below = BasicState.stackAt(ramtop) - 2;
    return BasicState.hasStack(ramtop, at -> memory[at])
            && memory[below] == 0
            && memory[below + 1] == 0
        ? below
        : SPARE_STACK;
  }

  /** Takes all 64K, and pushes the start address there, since the format has no field for it. */
  public static byte[] of48(byte[] memory, int ramtop, int start) {
    int stack = stackOf48(memory, ramtop);
    memory[stack] = (byte) start;
    memory[stack + 1] = (byte) (start >> 8);
    ByteArrayOutputStream file = header(start, stack);
    file.write(memory, BANK_SIZE, 3 * BANK_SIZE);
    return file.toByteArray();
  }

  /** Takes the banks one after the other, of which {@code top} is at 0xC000. */
  public static byte[] of128(byte[] banks, int top, int ramtop, int start) {
    int[] slots = {0, 5, 2, top};
    boolean hasStack =
        BasicState.hasStack(
            ramtop, at -> banks[slots[at / BANK_SIZE] * BANK_SIZE + at % BANK_SIZE]);
    ByteArrayOutputStream file =
        header(start, hasStack ? BasicState.stackAt(ramtop) : SPARE_STACK_128);
    IntStream.of(5, 2, top).forEach(bank -> file.write(banks, bank * BANK_SIZE, BANK_SIZE));
    file.writeBytes(new byte[] {(byte) start, (byte) (start >> 8), (byte) (0x10 + top), 0});
    IntStream.of(0, 1, 3, 4, 6, 7)
        .filter(bank -> bank != top)
        .forEach(bank -> file.write(banks, bank * BANK_SIZE, BANK_SIZE));
    return file.toByteArray();
  }

  private static ByteArrayOutputStream header(int start, int stack) {
    ByteBuffer header =
        ByteBuffer.wrap(
                HexFormat.of().parseHex("3f58279b36000044002b2ddc5c00003a5c3cff0000540000000107"))
            .order(ByteOrder.LITTLE_ENDIAN);
    header.putShort(13, (short) start).putShort(23, (short) stack);
    var file = new ByteArrayOutputStream();
    file.writeBytes(header.array());
    return file;
  }
}
