package dev.opwright.assembler.dis;

import dev.opwright.assembler.elf.RelocationKinds;
import dev.opwright.images.Cells;
import dev.opwright.images.Relocation;
import dev.opwright.images.Section;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists instructions, one a line: as columns, or as JSON. */
public final class Lines {
  /** Output is handed on in pieces of about this many characters. */
  static final int PIECE = 1 << 15;

  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final char[] DIGITS = "0123456789abcdef".toCharArray();

  /** The bytes of most instructions fit in so many; longer ones push their text along. */
  private static final int USUAL_BYTES = 4;

  /** The same for cells that are not bytes. */
  private static final int USUAL_CELLS = 2;

  private final Processor processor;
  private final boolean json;
  private final @Nullable Targets targets;
  private final @Nullable Aliases aliases;

  /** Those of the section in hand that are still to be shown. */
  private final Deque<Relocation> relocations = new ArrayDeque<>();

  private final Consumer<CharSequence> sink;
  private final StringBuilder out = new StringBuilder(PIECE + 1024);
  private final ModeTracker modes;
  private RecentLines recent = new RecentLines();
  private int setting;
  private final Map<Integer, RecentLines> recentBySetting = new HashMap<>();
  private final int addressDigits;
  private final Cells cells;
  private final int cellBytes;
  private final long addressMask;
  private @Nullable RelocationKinds kinds;
  private char[] head = new char[256];

  public Lines(
      Processor processor,
      boolean json,
      @Nullable Targets targets,
      @Nullable Aliases aliases,
      ModeTracker modes,
      Consumer<CharSequence> sink) {
    this.modes = modes;
    this.setting = modes.first;
    this.targets = targets;
    this.aliases = aliases;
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

  /** Lists the part of a section from one address to another, inclusive. */
  public void list(Section section, boolean withHeading, long first, long last) {
    byte[] bytes = section.contents().bytes();
    long base = section.contents().address();
    long count = bytes.length / cellBytes;
    long skipped = Long.compareUnsigned(first, base) > 0 ? first - base : 0;
    if (Long.compareUnsigned(last, base) < 0 || Long.compareUnsigned(skipped, count) >= 0) {
      return;
    }
    int from = (int) skipped * cellBytes;
    int to =
        Long.compareUnsigned(last - base, count) < 0
            ? (int) (last - base + 1) * cellBytes
            : bytes.length;
    if (withHeading && !section.name().isEmpty()) {
      out.append("\nsection ").append(printable(section.name())).append('\n');
    }
    relocations.clear();
    section.relocations().stream()
        .filter(it -> Long.compareUnsigned(it.address(), first) >= 0)
        .sorted(Comparator.comparing(Relocation::address, Long::compareUnsigned))
        .forEach(relocations::add);
    for (Ranges.Range range : Ranges.of(section, cellBytes)) {
      int start = Math.max(from, range.from());
      int end = Math.min(to, range.to());
      if (start >= end) {
        continue;
      } else if (!json && start == range.from() && range.label() instanceof String label) {
        out.append('\n').append(printable(label)).append(":\n");
      }
      long address = base + start / cellBytes;
      if (range.isData()) {
        data(bytes, start, end, address);
      } else {
        code(section, bytes, start, end, range.to(), address);
      }
    }
    flush();
  }

  private static String printable(String name) {
    return CONTROL.matcher(name).replaceAll("?");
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
      out.append(json ? "\"" : "");
      endLine(start + (at - from + length) / cellBytes);
      if (out.length() >= PIECE) {
        flush();
      }
    }
  }

  /** An instruction that starts before {@code to} may reach up to {@code limit}. */
  private void code(Section section, byte[] bytes, int from, int to, int limit, long first) {
    Decoder decoder = processor.decoder(setting);
    long address = first;
    for (int at = from; at < to; ) {
      Form form = decoder.form(bytes, at, limit);
      int length = form != null ? form.length() : processor.unknownLength(bytes, at, limit);
      long next = address + (cellBytes == 1 ? length : length / cellBytes);
      appendAddress(address);
      String known = recent.find(bytes, at, length);
      if (known != null) {
        out.append(known);
      } else {
        int start = out.length();
        appendRest(form, bytes, at, length, address & addressMask);
        recent.offer(form, out, start);
      }
      if (targets != null
          && form != null
          && targets.next(section, form, bytes, at, address & addressMask)
              instanceof Targets.Target target) {
        appendTarget(target, next);
      }
      endLine(next);
      int after = form == null ? setting : modes.after(form, bytes, at, setting);
      if (after != setting) {
        setting = after;
        decoder = processor.decoder(setting);
        recent = recentBySetting.computeIfAbsent(setting, _ -> new RecentLines());
      }
      at += length;
      address = next;
      if (out.length() >= PIECE) {
        flush();
      }
    }
  }

  /** Until it is relocated, an instruction leads to its relocation's symbol. */
  private void appendTarget(Targets.Target target, long next) {
    String name =
        nextRelocation(next) instanceof Relocation relocation && !relocation.symbol().isEmpty()
            ? Targets.plus(relocation.symbol(), relocation.addend())
            : target.name();
    if (json) {
      out.append(", \"target\": ").append(Long.toUnsignedString(target.address()));
      appendKey("symbol", name);
    } else {
      out.append(target.isOperand() ? "" : "  # 0x" + Long.toHexString(target.address()));
      out.append(" <").append(printable(name)).append('>');
    }
  }

  private @Nullable Relocation nextRelocation(long before) {
    Relocation relocation = relocations.peekFirst();
    return relocation != null && Long.compareUnsigned(relocation.address(), before) < 0
        ? relocation
        : null;
  }

  /** Ends a line, with the relocations below the next one's address. */
  private void endLine(long next) {
    int count = 0;
    for (; nextRelocation(next) instanceof Relocation relocation; count++) {
      relocations.removeFirst();
      String kind = kindOf(relocation.type());
      if (json) {
        out.append(count == 0 ? ", \"relocations\": [" : ", ");
        appendAddress(relocation.address());
        appendKey("type", kind);
        appendKey("symbol", relocation.symbol());
        out.append(", \"addend\": ").append(relocation.addend()).append('}');
      } else {
        String symbol = relocation.symbol().isEmpty() ? "*ABS*" : printable(relocation.symbol());
        out.append('\n').repeat(' ', addressDigits + 2);
        appendAddress(relocation.address());
        out.append(": ").append(kind).append(' ').append(Targets.plus(symbol, relocation.addend()));
      }
    }
    if (json) {
      out.append(count > 0 ? "]}" : "}");
    }
    out.append('\n');
  }

  private String kindOf(int type) {
    if (kinds == null) {
      kinds = new RelocationKinds(processor.description());
    }
    var kind = kinds.of(type);
    return kind == null ? "type " + type : kind.name();
  }

  private void appendKey(String key, String value) {
    out.append(", \"").append(key).append("\": \"");
    int start = out.length();
    out.append(value);
    escapeFrom(start);
    out.append('"');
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

  /** The part of a line that an instruction's own bytes decide. */
  private void appendRest(@Nullable Form form, byte[] bytes, int from, int length, long address) {
    appendStored(bytes, from, length);
    int textStart = out.length();
    if (form == null) {
      out.append("unknown");
    } else {
      long[] fields = form.readFields(bytes, from);
      if (aliases != null && aliases.text(form, fields, address) instanceof String alias) {
        out.append(alias);
      } else {
        form.print(out, fields, address);
      }
    }
    if (json) {
      escapeFrom(textStart);
      out.append('"');
    }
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
