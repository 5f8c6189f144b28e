package dev.opwright.images;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;

/** What Intel HEX and S-records share: lines of checksummed hex digits that place bytes. */
final class Records {
  static final HexFormat DIGITS = HexFormat.of().withUpperCase();
  static final int BYTES_PER_LINE = 16;
  private static final int MAX_RUNS = 1_000_000;

  /** Bytes that neighbouring lines place one after the other. */
  private record Run(long address, ByteArrayOutputStream bytes, Span firstLine) {
    long end() {
      return address + bytes.size();
    }
  }

  private final Source source;
  private final List<Run> runs = new ArrayList<>();
  private int nextLine;
  private Span line;

  Records(Source source) {
    this.source = source;
    this.line = source.span(0, 0);
  }

  /** Moves to the next line that is neither blank nor a comment; false at the end. */
  boolean advance() {
    String text = source.text();
    while (nextLine < text.length()) {
      int start = nextLine;
      int end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      nextLine = end + 1;
      while (start < end && text.charAt(start) <= ' ') {
        start++;
      }
      while (start < end && text.charAt(end - 1) <= ' ') {
        end--;
      }
      if (start < end && text.charAt(start) != ';' && text.charAt(start) != '#') {
        line = source.span(start, end);
        return true;
      }
    }
    return false;
  }

  String line() {
    return line.text();
  }

  /**
   * The line's bytes after its prefix. The first counts all but {@code uncounted} of them, and they
   * add up to {@code total}.
   */
  byte[] decode(int prefix, int uncounted, int total) {
    byte[] record;
    try {
      record = DIGITS.parseHex(source.text(), line.start() + prefix, line.end());
    } catch (IllegalArgumentException _) {
      throw malformed("a record must consist of pairs of hex digits");
    }
    if (record.length == 0 || record.length != (record[0] & 0xFF) + uncounted) {
      throw malformed("the record's length differs from its byte count");
    }
    int expected = (total - sum(record, record.length - 1)) & 0xFF;
    if ((record[record.length - 1] & 0xFF) != expected) {
      throw malformed("wrong checksum: the record's bytes give %02X".formatted(expected));
    }
    return record;
  }

  void place(long address, byte[] record, int offset, int length) {
    if (length > 0) {
      if (runs.isEmpty() || runs.getLast().end() != address) {
        if (runs.size() == MAX_RUNS) {
          String message = "over " + MAX_RUNS + " records do not follow on from the one before";
          throw new Refusal(Diagnostic.at(FileCode.TOO_LARGE, line, message));
        }
        runs.add(new Run(address, new ByteArrayOutputStream(length), line));
      }
      runs.getLast().bytes().write(record, offset, length);
    }
  }

  /** All that was placed, with neighbouring runs joined. */
  Image image(Cells cells, OptionalLong entry) {
    runs.sort(Comparator.comparingLong(Run::address));
    List<Run> joined = new ArrayList<>();
    for (Run run : runs) {
      if (joined.isEmpty() || run.address() > joined.getLast().end()) {
        joined.add(run);
      } else if (run.address() == joined.getLast().end()) {
        joined.getLast().bytes().writeBytes(run.bytes().toByteArray());
      } else {
        String message = "another record also places bytes at %#x".formatted(run.address());
        throw new Refusal(Diagnostic.at(ImageCode.OVERLAP, run.firstLine(), message));
      }
    }
    List<Segment> segments = new ArrayList<>();
    for (Run run : joined) {
      if (run.address() % cells.bytes() != 0 || run.end() % cells.bytes() != 0) {
        String message = "these bytes do not make whole " + cells.bits() + "-bit cells";
        throw new Refusal(Diagnostic.at(ImageCode.DOES_NOT_FIT, run.firstLine(), message));
      }
      segments.add(Segment.of(cells.cellAddress(run.address()), run.bytes().toByteArray()));
    }
    Image image = Image.of(cells, segments);
    return entry.isPresent() ? image.withEntry(cells.cellAddress(entry.getAsLong())) : image;
  }

  Refusal malformed(String message) {
    return new Refusal(Diagnostic.at(ImageCode.BAD_RECORD, line, message));
  }

  /** A big-endian number. */
  static long number(byte[] record, int offset, int length) {
    long value = 0;
    for (int i = 0; i < length; i++) {
      value = value << 8 | (record[offset + i] & 0xFF);
    }
    return value;
  }

  static int sum(byte[] record, int length) {
    int sum = 0;
    for (int i = 0; i < length; i++) {
      sum += record[i];
    }
    return sum;
  }

  /** The byte address of a cell, from which {@code size} bytes must fit in 32 bits. */
  static long address32(Cells cells, long address, int size) {
    long start = cells.byteAddress(address);
    if (start >>> 32 != 0 || start + size > 1L << 32) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "the bytes at %#x go past this format's 32-bit addresses".formatted(address),
          "write elf or bin instead");
    }
    return start;
  }
}
