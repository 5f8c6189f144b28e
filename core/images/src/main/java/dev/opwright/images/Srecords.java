package dev.opwright.images;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.diagnostics.Source;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** Motorola S-records: S and a type, then a count, an address, data and a checksum. */
final class Srecords {
  /** The bytes of the address in S0 to S9; there is no S4. */
  private static final int[] ADDRESS_BYTES = {2, 2, 3, 4, 0, 2, 3, 4, 3, 2};

  private Srecords() {}

  static Image read(Source source, Cells cells) {
    var records = new Records(source);
    OptionalLong entry = OptionalLong.empty();
    long dataRecords = 0;
    boolean ended = false;
    while (records.advance()) {
      String line = records.line();
      boolean marked = line.length() > 1 && Character.toUpperCase(line.charAt(0)) == 'S';
      int type = marked ? Character.digit(line.charAt(1), 10) : -1;
      if (type < 0 || ADDRESS_BYTES[type] == 0) {
        throw records.malformed("an S-record starts with S0 to S3, or S5 to S9");
      }
      byte[] record = records.decode(2, 1, 0xFF);
      int header = 1 + ADDRESS_BYTES[type];
      if (record.length <= header) {
        throw records.malformed("the record is too short for its address");
      }
      long address = Records.number(record, 1, ADDRESS_BYTES[type]);
      // Without a start address, srec_cat ends a file with the count.
      ended = type >= 5;
      switch (type) {
        case 0 -> dataRecords = 0;
        case 1, 2, 3 -> {
          records.place(address, record, header, record.length - header - 1);
          dataRecords++;
        }
        case 5, 6 -> {
          if (address != dataRecords) {
            throw records.malformed(
                "the file has " + dataRecords + " data records, but this counts " + address);
          }
        }
        // The last record must give some address, so zero means none.
        default -> entry = address == 0 ? entry : OptionalLong.of(address);
      }
    }
    if (!ended) {
      throw records.malformed("the file is cut short: it has no end record, S7, S8 or S9");
    }
    return records.image(cells, entry);
  }

  static byte[] write(Image image) {
    List<Segment> loaded = Flat.loaded(image);
    long entry = Records.address32(image.cells(), image.entry().orElse(0), 0);
    long highest = entry;
    for (Segment segment : loaded) {
      long start = Records.address32(image.cells(), segment.loadAddress(), segment.size());
      highest = Math.max(highest, start + segment.size() - 1);
    }
    int type = highest < 1 << 16 ? 1 : highest < 1 << 24 ? 2 : 3;
    var text = new StringBuilder();
    line(text, 0, 0, new byte[0]);
    for (Segment segment : loaded) {
      long start = image.cells().byteAddress(segment.loadAddress());
      byte[] bytes = segment.bytes();
      for (int at = 0; at < bytes.length; at += Records.BYTES_PER_LINE) {
        int end = Math.min(at + Records.BYTES_PER_LINE, bytes.length);
        line(text, type, start + at, Arrays.copyOfRange(bytes, at, end));
      }
    }
    line(text, 10 - type, entry, new byte[0]);
    return text.toString().getBytes(US_ASCII);
  }

  private static void line(StringBuilder text, int type, long address, byte[] data) {
    ByteBuffer record = ByteBuffer.allocate(ADDRESS_BYTES[type] + data.length + 2);
    record.put((byte) (record.capacity() - 1));
    for (int i = ADDRESS_BYTES[type] - 1; i >= 0; i--) {
      record.put((byte) (address >> 8 * i));
    }
    record.put(data);
    record.put((byte) ~Records.sum(record.array(), record.position()));
    Records.DIGITS.formatHex(text.append('S').append(type), record.array()).append('\n');
  }
}
