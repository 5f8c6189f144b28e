package dev.opwright.assembler.dialects.sjasmplus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Intel HEX as sjasmplus writes it: in the order of the source, and with no upper addresses. */
final class HexRecords {
  private static final int MOST_BYTES = 16;

  private final StringBuilder text = new StringBuilder();
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private long start;

  void add(long address, byte[] bytes) {
    for (int at = 0; at < bytes.length; at++) {
      if (pending.size() == MOST_BYTES || start + pending.size() != address + at) {
        flush();
        start = address + at;
      }
      pending.write(bytes[at]);
    }
  }

  private void flush() {
    if (pending.size() > 0) {
      record(0, (int) start, pending.toByteArray());
      pending.reset();
    }
  }

  private void record(int type, int address, byte[] data) {
    ByteBuffer record =
        ByteBuffer.allocate(5 + data.length)
            .put((byte) data.length)
            .putShort((short) address)
            .put((byte) type)
            .put(data);
    record.put((byte) -IntStream.range(0, record.position()).map(record::get).sum());
    text.append(':').append(HexFormat.of().withUpperCase().formatHex(record.array())).append('\n');
  }

  /** The file; without an entry if that is -1. */
  byte[] finish(int entry) {
    flush();
    if (entry >= 0) {
      record(3, 0, ByteBuffer.allocate(4).putInt(entry).array());
    }
    record(1, 0, new byte[0]);
    return text.toString().getBytes(US_ASCII);
  }
}
