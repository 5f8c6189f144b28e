package dev.opwright.images;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.diagnostics.Source;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;

/** Intel HEX: a colon, then a count, a 16-bit offset, a type, data and a checksum. */
final class IntelHex {
  private static final int DATA = 0;
  private static final int END = 1;
  private static final int SEGMENT_BASE = 2;
  private static final int SEGMENT_START = 3;
  private static final int LINEAR_BASE = 4;
  private static final int LINEAR_START = 5;
  private static final int HEADER = 4;
  private static final int BANK = 1 << 16;

  private IntelHex() {}

  static Image read(Source source, Cells cells) {
    var records = new Records(source);
    OptionalLong entry = OptionalLong.empty();
    long base = 0;
    boolean segmented = false;
    boolean ended = false;
    while (records.advance()) {
      if (!records.line().startsWith(":")) {
        throw records.malformed("an Intel HEX record starts with `:`");
      }
      byte[] record = records.decode(1, HEADER + 1, 0);
      int count = record[0] & 0xFF;
      int offset = (int) Records.number(record, 1, 2);
      int type = record[3] & 0xFF;
      // CP/M's tools end a file with an empty data record.
      ended = type == END || (type == DATA && count == 0);
      switch (type) {
        case DATA -> {
          int unwrapped = segmented ? Math.min(count, BANK - offset) : count;
          records.place(base + offset, record, HEADER, unwrapped);
          records.place(base, record, HEADER + unwrapped, count - unwrapped);
        }
        case END -> {
          if (records.advance()) {
            throw records.malformed("the file goes on after its end record");
          }
          entry = offset == 0 ? entry : OptionalLong.of(offset);
        }
        case SEGMENT_BASE, LINEAR_BASE -> {
          segmented = type == SEGMENT_BASE;
          base = value(records, record, 2) << (segmented ? 4 : 16);
        }
        case SEGMENT_START -> {
          long start = value(records, record, 4);
          entry = OptionalLong.of((start >> 16) * 16 + (start & 0xFFFF));
        }
        case LINEAR_START -> entry = OptionalLong.of(value(records, record, 4));
        default -> throw records.malformed("Intel HEX has no record of type " + type);
      }
    }
    if (!ended) {
      throw records.malformed("the file is cut short: it has no end record, :00000001FF");
    }
    return records.image(cells, entry);
  }

  private static long value(Records records, byte[] record, int size) {
    if (record[0] != size) {
      throw records.malformed("a record of this type holds " + size + " bytes");
    }
    return Records.number(record, HEADER, size);
  }

  static byte[] write(Image image) {
    var text = new StringBuilder();
    long bank = 0;
    for (Segment segment : Flat.loaded(image)) {
      long start = Records.address32(image.cells(), segment.loadAddress(), segment.size());
      byte[] bytes = segment.bytes();
      for (int at = 0; at < bytes.length; ) {
        int offset = (int) ((start + at) % BANK);
        if ((start + at) / BANK != bank) {
          bank = (start + at) / BANK;
          line(text, LINEAR_BASE, 0, ByteBuffer.allocate(2).putShort((short) bank).array());
        }
        int count = Math.min(Math.min(Records.BYTES_PER_LINE, bytes.length - at), BANK - offset);
        line(text, DATA, offset, Arrays.copyOfRange(bytes, at, at + count));
        at += count;
      }
    }
    if (image.entry().isPresent()) {
      long entry = Records.address32(image.cells(), image.entry().getAsLong(), 0);
      line(text, LINEAR_START, 0, ByteBuffer.allocate(4).putInt((int) entry).array());
    }
    line(text, END, 0, new byte[0]);
    return text.toString().getBytes(US_ASCII);
  }

  private static void line(StringBuilder text, int type, int offset, byte[] data) {
    ByteBuffer record = ByteBuffer.allocate(HEADER + data.length + 1);
    record.put((byte) data.length).putShort((short) offset).put((byte) type).put(data);
    record.put((byte) -Records.sum(record.array(), record.position()));
    Records.DIGITS.formatHex(text.append(':'), record.array()).append('\n');
  }
}
