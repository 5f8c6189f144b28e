package dev.opwright.assembler.dis;

import dev.opwright.images.Cells;
import dev.opwright.images.Permissions;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A run of memory, with what has been found out about each byte. Offsets count bytes. */
final class Block {
  enum Mark {
    UNKNOWN,
    /** The first byte of an instruction. */
    CODE,
    /** The first byte of a pointer. */
    POINTER,
    /** A further byte of either. */
    INSIDE,
    DATA
  }

  /** An address in data. With a {@code base}, the data holds its distance from that. */
  record Pointer(int size, long target, OptionalLong base) {}

  private static final Mark[] MARKS = Mark.values();
  private static final int MIN_PROSE = 6;
  private static final int MAX_LOOKAHEAD = 64;

  final int index;
  final String name;
  final long address;
  final long load;
  final byte[] bytes;
  final Permissions permissions;

  /** In cells. A block without bytes is one of zeros that no file holds. */
  final long size;

  final List<Symbol> symbols = new ArrayList<>();

  /** The offsets at which the image's own symbols stand. Nothing runs across one. */
  final BitSet cuts = new BitSet();

  final Map<Integer, Pointer> pointers = new HashMap<>();

  /** The first of the blocks that it follows with no new origin; itself if it has its own. */
  Block run = this;

  private final int cellBytes;
  private final byte[] marks;

  Block(
      int index,
      String name,
      long address,
      long load,
      byte[] bytes,
      long zeros,
      Permissions permissions,
      Cells cells) {
    this.index = index;
    this.name = name;
    this.address = address;
    this.load = load;
    this.bytes = bytes;
    this.permissions = permissions;
    this.cellBytes = cells.bytes();
    this.size = (bytes.length + zeros) / cellBytes;
    this.marks = new byte[bytes.length];
  }

  boolean holds(long at) {
    return Long.compareUnsigned(at - address, size) < 0;
  }

  /** Whether the byte at an address is in the file. */
  boolean stores(long at) {
    return bytes.length > 0 && holds(at);
  }

  int offsetOf(long at) {
    return (int) (at - address) * cellBytes;
  }

  long addressOf(int offset) {
    return address + offset / cellBytes;
  }

  /** A number that no other byte of the program has. */
  long place(int offset) {
    return (long) index << 32 | offset;
  }

  Mark mark(int offset) {
    return MARKS[marks[offset]];
  }

  Mark markAt(long at) {
    return stores(at) ? mark(offsetOf(at)) : Mark.DATA;
  }

  void markData(int from, int to) {
    for (int at = from; at < to; at++) {
      marks[at] = mark(at) == Mark.UNKNOWN ? (byte) Mark.DATA.ordinal() : marks[at];
    }
  }

  void markUnit(int from, int length, Mark first) {
    Arrays.fill(marks, from, from + length, (byte) Mark.INSIDE.ordinal());
    marks[from] = (byte) first.ordinal();
  }

  /** Whether an instruction, or else a pointer, can take these bytes. */
  boolean isFree(int from, int length, boolean forCode) {
    if (length > bytes.length - from) {
      return false;
    }
    for (int at = from; at < from + length; at++) {
      boolean open = mark(at) == Mark.UNKNOWN || (!forCode && mark(at) == Mark.DATA);
      if (!open || (at > from && cuts.get(at))) {
        return false;
      }
    }
    return true;
  }

  /** How many equal bytes start here, up to a limit. */
  int repeats(int from, int limit) {
    int at = from;
    while (at < limit && bytes[at] == bytes[from]) {
      at++;
    }
    return at - from;
  }

  static boolean isText(byte value) {
    return (value >= ' ' && value <= '~') || value == '\n' || value == '\r' || value == '\t';
  }

  /** Whether words start here. Code may be printable too, but seldom as letters alone. */
  boolean startsProse(int from) {
    int letters = 0;
    int vowels = 0;
    int at = from;
    for (; at < bytes.length && at - from < MAX_LOOKAHEAD && isText(bytes[at]); at++) {
      letters += Character.isLetterOrDigit(bytes[at]) || bytes[at] == ' ' ? 1 : 0;
      vowels += "aeiouAEIOU".indexOf(bytes[at]) >= 0 ? 1 : 0;
    }
    int length = at - from;
    return cellBytes == 1
        && length >= MIN_PROSE
        && 4 * letters >= 3 * length
        && 8 * vowels > length;
  }

  /** Where the text that starts here ends, with its closing zero. */
  int endOfText(int from) {
    int at = from;
    while (at < bytes.length && isText(bytes[at])) {
      at++;
    }
    return at < bytes.length && bytes[at] == 0 ? at + 1 : at;
  }
}
