package dev.opwright.images.dwarf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads DWARF's values from some bytes. */
final class Cursor {
  /** The bytes do not hold what they must. */
  static final class Damaged extends Exception {
    private static final long serialVersionUID = 1;

    Damaged() {
      super(null, null, false, false);
    }
  }

  private final ByteBuffer bytes;
  private final ByteOrder order;

  Cursor(ByteBuffer bytes, ByteOrder order) {
    this.bytes = bytes.slice();
    this.order = order;
  }

  static void require(boolean condition) throws Damaged {
    if (!condition) {
      throw new Damaged();
    }
  }

  int remaining() {
    return bytes.remaining();
  }

  /** Passes over so many bytes, and gives a cursor for them. */
  Cursor take(long count) throws Damaged {
    require(count >= 0 && count <= remaining());
    var part = new Cursor(bytes.slice(bytes.position(), (int) count), order);
    bytes.position(bytes.position() + (int) count);
    return part;
  }

  /** Another cursor, for the bytes from an offset on. */
  Cursor from(long offset) throws Damaged {
    var rest = new Cursor(bytes, order);
    rest.take(offset);
    return rest;
  }

  int nextByte() throws Damaged {
    require(bytes.hasRemaining());
    return bytes.get() & 0xFF;
  }

  long unsigned(int size) throws Damaged {
    require(size <= Long.BYTES);
    long value = 0;
    for (int at = 0; at < size; at++) {
      value |= (long) nextByte() << 8 * (order == ByteOrder.BIG_ENDIAN ? size - 1 - at : at);
    }
    return value;
  }

  long leb128(boolean signed) throws Damaged {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < Long.SIZE);
      int group = nextByte();
      value |= (group & 0x7FL) << shift;
      if (group < 0x80) {
        return signed && group >= 0x40 && shift + 7 < Long.SIZE ? value | -1L << shift + 7 : value;
      }
    }
  }

  /** Passes over a string, and gives a cursor for it, without its final zero. */
  Cursor string() throws Damaged {
    int start = bytes.position();
    int length = 0;
    while (nextByte() != 0) {
      length++;
    }
    return new Cursor(bytes.slice(start, length), order);
  }

  /** The text up to the next zero or the end. It moves nothing. */
  String text() {
    int length = 0;
    while (length < remaining() && bytes.get(bytes.position() + length) != 0) {
      length++;
    }
    return UTF_8.decode(bytes.slice(bytes.position(), length)).toString();
  }
}
