package dev.opwright.assembler.dis;

import dev.opwright.images.Cells;
import dev.opwright.images.Section;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists instructions, one a line: as columns, or as JSON. */
public final class Lines {
  /** Output is handed on in pieces of about this many characters. */
  static final int PIECE = 1 << 15;

  private static final char[] DIGITS = "0123456789abcdef".toCharArray();

  /** The bytes of most instructions fit in so many; longer ones push their text along. */
  private static final int USUAL_BYTES = 4;

  /** The same for cells that are not bytes. */
  private static final int USUAL_CELLS = 2;

  private final Processor processor;
  private final boolean json;
  private final Consumer<CharSequence> sink;
  private final StringBuilder out = new StringBuilder(PIECE + 1024);
  private final RecentLines recent = new RecentLines();
  private final int addressDigits;
  private final Cells cells;
  private final int cellBytes;
  private final long addressMask;
  private char[] head = new char[256];

  public Lines(Processor processor, boolean json, Consumer<CharSequence> sink) {
    this.processor = processor;
    this.json = json;
    this.sink = sink;
    int addressBits = processor.description().code().addressBits();
    this.addressDigits = Math.min(8, Math.ceilDiv(addressBits, 4));
    var code = processor.description().code();
    this.cells = new Cells(code.cellBits(), code.order());
    this.cellBytes = cells.bytes();
    this.addressMask = -1L >>> (64 - addressBits);
  }

  public void list(Section section, boolean withHeading) {
    byte[] bytes = section.contents().bytes();
    if (withHeading && !section.name().isEmpty()) {
      out.append("\nsection ").append(printable(section.name())).append('\n');
    }
    for (Ranges.Range range : Ranges.of(section, cellBytes)) {
      if (!json && range.label() instanceof String label) {
        out.append('\n').append(printable(label)).append(":\n");
      }
      long address = section.contents().address() + range.from() / cellBytes;
      if (range.isData()) {
        data(bytes, range.from(), range.to(), address);
      } else {
        code(bytes, range.from(), range.to(), address);
      }
    }
    flush();
  }

  private static String printable(String name) {
    return name.replaceAll("\\p{Cntrl}", "?");
  }

  private void data(byte[] bytes, int from, int to, long start) {
    boolean areBytes = cells.bits() == Byte.SIZE;
    int step = areBytes ? USUAL_BYTES : USUAL_CELLS * cellBytes;
    for (int at = from; at < to; at += step) {
      int length = Math.min(step, to - at);
      appendAddress(start + (at - from) / cellBytes);
      appendStored(bytes, at, length);
      out.append(areBytes ? ".byte" : ".cell");
      for (int cell = at; cell < at + length; cell += cellBytes) {
        out.append(cell == at ? " 0x" : ", 0x");
        out.append(
            HexFormat.of().toHexDigits(cells.get(bytes, cell), Math.ceilDiv(cells.bits(), 4)));
      }
      out.append(json ? "\"}\n" : "\n");
      if (out.length() >= PIECE) {
        flush();
      }
    }
  }

  private void code(byte[] bytes, int from, int to, long first) {
    Decoder decoder = processor.decoder();
    long address = first;
    for (int at = from; at < to; ) {
      Form form = decoder.form(bytes, at, to);
      int length = form != null ? form.length() : processor.unknownLength(bytes, at, to);
      appendAddress(address);
      String known = recent.find(bytes, at, length);
      if (known != null) {
        out.append(known);
      } else {
        int start = out.length();
        appendRest(form, bytes, at, length, address);
        recent.offer(form, out, start);
      }
      at += length;
      address += cellBytes == 1 ? length : length / cellBytes;
      if (out.length() >= PIECE) {
        flush();
      }
    }
  }

  private void flush() {
    sink.accept(out);
    out.setLength(0);
  }

  private void appendAddress(long address) {
    if (json) {
      out.append("{\"address\": ").append(Long.toUnsignedString(address));
      return;
    }
    int digits = Math.max(addressDigits, (67 - Long.numberOfLeadingZeros(address)) >> 2);
    for (int at = 0; at < digits; at++) {
      head[at] = DIGITS[(int) (address >>> 4 * (digits - 1 - at)) & 15];
    }
    out.append(head, 0, digits);
  }

  /** What stands between a line's address and its text. */
  private void appendStored(byte[] bytes, int from, int length) {
    if (json) {
      out.append(", \"bytes\": \"");
      HexFormat.of().formatHex(out, bytes, from, from + length).append("\", \"text\": \"");
    } else if (cells.bits() != Byte.SIZE && length % cellBytes == 0) {
      appendCells(bytes, from, length / cellBytes);
    } else {
      appendBytes(bytes, from, length);
    }
  }

  /** All of a line that follows its address. */
  private void appendRest(@Nullable Form form, byte[] bytes, int from, int length, long address) {
    appendStored(bytes, from, length);
    int textStart = out.length();
    if (form == null) {
      out.append("unknown");
    } else {
      form.print(out, form.readFields(bytes, from), address & addressMask);
    }
    if (json) {
      escapeFrom(textStart);
      out.append("\"}");
    }
    out.append('\n');
  }

  private void appendBytes(byte[] bytes, int from, int length) {
    if (head.length < 3 * length + 16) {
      head = new char[3 * length + 16];
    }
    int at = 0;
    head[at++] = ' ';
    for (int index = 0; index < Math.max(length, USUAL_BYTES); index++) {
      head[at++] = ' ';
      head[at++] = index < length ? DIGITS[bytes[from + index] >> 4 & 15] : ' ';
      head[at++] = index < length ? DIGITS[bytes[from + index] & 15] : ' ';
    }
    head[at++] = ' ';
    head[at++] = ' ';
    out.append(head, 0, at);
  }

  private void appendCells(byte[] bytes, int from, int count) {
    int digits = Math.ceilDiv(cells.bits(), 4);
    out.append(' ');
    for (int index = 0; index < count; index++) {
      long cell = cells.get(bytes, from + index * cellBytes);
      out.append(' ').append(HexFormat.of().toHexDigits(cell, digits));
    }
    out.repeat(' ', Math.max(0, USUAL_CELLS - count) * (digits + 1) + 2);
  }

  private void escapeFrom(int start) {
    for (int at = out.length() - 1; at >= start; at--) {
      char c = out.charAt(at);
      if (c == '"' || c == '\\') {
        out.insert(at, '\\');
      } else if (c < ' ') {
        out.replace(at, at + 1, "\\u%04x".formatted((int) c));
      }
    }
  }
}
