package dev.opwright.images.zx;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What a Spectrum's memory holds once BASIC has started, which programs that call the ROM need. */
public final class BasicState {
  public static final int USUAL_RAMTOP = 0x5D5B;

  /** A return to BASIC's main loop, and the end marker of the GO SUB stack. */
  private static final byte[] STACK = {0x03, 0x13, 0x00, 0x3E};

  private static final int ERR_SP = 0x5C3D;
  private static final int RAMTOP = 0x5CB2;

  /** Takes a run of bytes for an address. */
  public interface Store {
    void put(int address, byte[] bytes);
  }

  private BasicState() {}

  /** Writes the screen's attributes, the system variables, the stack and the user graphics. */
  public static void write(int ramtop, Store memory) {
    byte[] attributes = new byte[0x300];
    Arrays.fill(attributes, (byte) 0x38);
    memory.put(0x5800, attributes);
    var hex = HexFormat.of();
    memory.put(0x5C00, hex.parseHex("ff000000ff0000000014010000000000010006000b0001000100060010"));
    memory.put(0x5C37, hex.parseHex("3c4000ffcc01"));
    memory.put(ERR_SP, word(stackAt(ramtop)));
    memory.put(
        0x5C48,
        hex.parseHex("380000cb5c0000b65cb65ccb5c0000ca5ccc5ccc5ccc5c0000ce5cce5cce5c00925c1002"));
    memory.put(0x5C7B, hex.parseHex("58ff0000215b0021170040e0502118211701380038"));
    memory.put(RAMTOP, word(ramtop));
    memory.put(RAMTOP + 2, hex.parseHex("fffff409a8104bf409c41553810fc41552f409c4155080800d80"));
    // The user graphics start as the letters A to U.
    memory.put(
        0xFF58,
        hex.parseHex(
            "003c42427e424200007c427c42427c00003c424040423c000078444242447800007e407c40407e00"
                + "007e407c40404000003c42404e423c000042427e42424200003e080808083e000002020242423c00"
                + "00444870484442000040404040407e000042665a42424200004262524a464200003c424242423c00"
                + "007c42427c404000003c4242524a3c00007c42427c444200003c403c02423c0000fe101010101000"
                + "0042424242423c00"));
    memory.put(stackAt(ramtop), STACK.clone());
  }

  static int stackAt(int ramtop) {
    return ramtop + 1 - STACK.length;
  }

  /** Whether the program has left BASIC's stack as it was. */
  static boolean hasStack(int ramtop, IntUnaryOperator memory) {
    return ramtop > 0
        && IntStream.range(0, STACK.length)
            .allMatch(at -> (byte) memory.applyAsInt(stackAt(ramtop) + at) == STACK[at]);
  }

  private static byte[] word(int value) {
    return new byte[] {(byte) value, (byte) (value >> 8)};
  }
}
