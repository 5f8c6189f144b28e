package dev.opwright.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.images.Elf.SectionHeader;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a static executable: headers, contents, symbols, names, and then section headers. */
final class ElfWriter {
  private static final int MAX_SECTIONS = 10_000;

  /** A symbol, and the index of its section's header. */
  private record Placed(Symbol symbol, int section) {}

  private final Image image;
  private final Cells cells;
  private final ElfTarget target;
  private final boolean wide;
  private final ByteArrayOutputStream names = new ByteArrayOutputStream();
  private final List<SectionHeader> headers = new ArrayList<>();
  private final TreeMap<Long, Integer> sectionAt = new TreeMap<>(Long::compareUnsigned);

  ElfWriter(Image image) {
    this.image = image;
    cells = image.cells();
    target = image.elf().orElse(new ElfTarget(0, 32, 0));
    wide = target.bits() == 64;
    names.write(0);
    headers.add(new SectionHeader(0, 0, 0, 0, 0, 0, 0, 0));
  }

  byte[] write() {
    Flat.loaded(image);
    List<Segment> segments = new ArrayList<>(image.segments());
    segments.removeIf(segment -> segment.size() == 0 && segment.zeroFill() == 0);
    segments.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
    requireRoom(Math.max(segments.size(), image.sections().size()) <= MAX_SECTIONS);
    long headerBytes = Elf.headerSize(wide) + (long) segments.size() * Elf.programHeaderSize(wide);
    var layout = new ElfLayout(cells, segments, headerBytes);
    if (image.sections().isEmpty()) {
      segments.forEach(segment -> addSection(usualName(segment), segment, layout));
    }
    List<Placed> placed = new ArrayList<>();
    for (Section section : image.sections()) {
      int first = headers.size();
      addSection(section.name(), section.contents(), layout);
      for (Symbol symbol : headers.size() == first ? List.<Symbol>of() : section.symbols()) {
        // The zero fill has a header of its own.
        long last = headers.getLast().address();
        boolean inLast = Long.compareUnsigned(cells.byteAddress(symbol.value()), last) >= 0;
        placed.add(new Placed(symbol, inLast ? headers.size() - 1 : first));
      }
    }
    placeOthers(placed);

    long symbolsAt = aligned(Math.max(headerBytes, layout.end()));
    byte[] symbols = symbols(placed);
    long locals = 1 + placed.stream().filter(it -> !it.symbol.global()).count();
    long namesAt = symbolsAt + symbols.length;
    headers.add(
        new SectionHeader(
            name(".symtab"),
            Elf.SHT_SYMTAB,
            0,
            0,
            symbolsAt,
            symbols.length,
            headers.size() + 1L,
            locals));
    headers.add(
        new SectionHeader(name(".strtab"), Elf.SHT_STRTAB, 0, 0, namesAt, names.size(), 0, 0));
    long headersAt = aligned(namesAt + names.size());
    long size = headersAt + (long) headers.size() * Elf.sectionHeaderSize(wide);
    requireRoom(size <= ImageFiles.MAX_BYTES);

    ByteBuffer out = ByteBuffer.allocate((int) size).putInt(Elf.MAGIC).order(cells.order());
    putHeader(out, layout.loads().size(), headersAt);
    layout.loads().forEach(load -> putProgramHeader(out, load));
    segments.forEach(segment -> out.put((int) layout.offsetOf(segment), segment.bytes()));
    out.put((int) symbolsAt, symbols).put((int) namesAt, names.toByteArray());
    out.position((int) headersAt);
    headers.forEach(header -> putSectionHeader(out, header));
    return out.array();
  }

  private static String usualName(Segment segment) {
    Permissions may = segment.permissions();
    return may.execute() ? ".text" : may.write() ? ".data" : ".rodata";
  }

  /** Bytes and zero fill need a section each. */
  private void addSection(String name, Segment part, ElfLayout layout) {
    long address = cells.byteAddress(part.address());
    long flags =
        Elf.SHF_ALLOC
            | (part.permissions().write() ? Elf.SHF_WRITE : 0)
            | (part.permissions().execute() ? Elf.SHF_EXECINSTR : 0);
    if (part.size() > 0) {
      sectionAt.put(address, headers.size());
      headers.add(
          new SectionHeader(
              name(name),
              Elf.SHT_PROGBITS,
              flags,
              address,
              layout.offsetOf(part),
              part.size(),
              0,
              0));
    }
    if (part.zeroFill() > 0) {
      boolean named = part.size() == 0 && !image.sections().isEmpty();
      long start = address + part.size();
      long offset = layout.offsetOf(part) + part.size();
      sectionAt.put(start, headers.size());
      headers.add(
          new SectionHeader(
              name(named ? name : ".bss"),
              Elf.SHT_NOBITS,
              flags,
              start,
              offset,
              part.zeroFill(),
              0,
              0));
    }
  }

  /** A symbol that no section lists goes by its address. */
  private void placeOthers(List<Placed> placed) {
    Set<Symbol> listed = placed.stream().map(Placed::symbol).collect(Collectors.toSet());
    for (Symbol symbol : image.symbols()) {
      if (!listed.contains(symbol)) {
        Map.Entry<Long, Integer> section =
            symbol.kind() == Symbol.Kind.CONSTANT
                ? null
                : sectionAt.floorEntry(cells.byteAddress(symbol.value()));
        placed.add(new Placed(symbol, section == null ? Elf.SHN_ABS : section.getValue()));
      }
    }
  }

  /** The null symbol, the local ones, and then the global ones, as the format demands. */
  private byte[] symbols(List<Placed> symbols) {
    symbols.sort(Comparator.comparing(it -> it.symbol.global()));
    int each = Elf.symbolSize(wide);
    ByteBuffer out = ByteBuffer.allocate((symbols.size() + 1) * each).order(cells.order());
    out.position(each);
    for (Placed placed : symbols) {
      Symbol symbol = placed.symbol;
      boolean constant = symbol.kind() == Symbol.Kind.CONSTANT;
      long value = constant ? symbol.value() : cells.byteAddress(symbol.value());
      int type =
          switch (symbol.kind()) {
            case FUNCTION -> Elf.STT_FUNC;
            case OBJECT -> Elf.STT_OBJECT;
            case LABEL, CONSTANT -> Elf.STT_NOTYPE;
          };
      out.putInt(name(symbol.name()));
      if (!wide) {
        out.putInt((int) value).putInt((int) symbol.size());
      }
      out.put((byte) ((symbol.global() ? 0x10 : 0) | type)).put((byte) 0);
      out.putShort((short) (constant ? Elf.SHN_ABS : placed.section));
      if (wide) {
        out.putLong(value).putLong(symbol.size());
      }
    }
    return out.array();
  }

  private void putHeader(ByteBuffer out, int loads, long headersAt) {
    out.put((byte) (wide ? 2 : 1)).put((byte) (cells.order() == ByteOrder.BIG_ENDIAN ? 2 : 1));
    out.put((byte) 1).position(Elf.EI_NIDENT);
    out.putShort((short) Elf.ET_EXEC).putShort((short) target.machine()).putInt(1);
    putAddresses(
        out,
        cells.byteAddress(image.entry().orElse(0)),
        loads == 0 ? 0 : Elf.headerSize(wide),
        headersAt);
    out.putInt(target.flags()).putShort((short) Elf.headerSize(wide));
    out.putShort((short) Elf.programHeaderSize(wide)).putShort((short) loads);
    out.putShort((short) Elf.sectionHeaderSize(wide)).putShort((short) headers.size());
    // One string table, the last section, names both sections and symbols.
    out.putShort((short) (headers.size() - 1));
  }

  private void putProgramHeader(ByteBuffer out, ElfLayout.Load load) {
    Permissions may = load.permissions();
    int flags =
        (may.read() ? Elf.PF_R : 0) | (may.write() ? Elf.PF_W : 0) | (may.execute() ? Elf.PF_X : 0);
    requireAddress(load.address() + load.size() - 1);
    out.putInt(Elf.PT_LOAD);
    if (wide) {
      out.putInt(flags);
    }
    putAddresses(
        out, load.offset(), load.address(), load.loadAddress(), load.stored(), load.size());
    if (!wide) {
      out.putInt(flags);
    }
    putAddresses(out, ElfLayout.PAGE);
  }

  private void putSectionHeader(ByteBuffer out, SectionHeader header) {
    out.putInt((int) header.name()).putInt((int) header.type());
    putAddresses(out, header.flags(), header.address(), header.offset(), header.size());
    out.putInt((int) header.link()).putInt((int) header.info());
    long entrySize = header.type() == Elf.SHT_SYMTAB ? Elf.symbolSize(wide) : 0;
    long alignment = header.type() == 0 ? 0 : 1;
    putAddresses(out, alignment, entrySize);
  }

  private void putAddresses(ByteBuffer out, long... values) {
    for (long value : values) {
      requireAddress(value);
      if (wide) {
        out.putLong(value);
      } else {
        out.putInt((int) value);
      }
    }
  }

  private void requireAddress(long value) {
    if (!wide && value >>> 32 != 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "%#x does not fit in a 32-bit ELF file".formatted(value), "use a lower address");
    }
  }

  private static void requireRoom(boolean enough) {
    if (!enough) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "the image is too large for an ELF file",
          "the limits are "
              + (ImageFiles.MAX_BYTES >> 20)
              + " MiB and "
              + MAX_SECTIONS
              + " sections");
    }
  }

  private int name(String name) {
    int offset = names.size();
    names.writeBytes(name.getBytes(UTF_8));
    names.write(0);
    return offset;
  }

  private static long aligned(long offset) {
    return (offset + 7) & -8;
  }
}
