package dev.opwright.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Elf.SectionHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads ELF. Every part is a checked view of the file, so no size in it causes an allocation. */
final class ElfReader {
  private static final long MAX_ZERO_FILL = 1L << 40;

  /** A segment, and where its bytes start in the file. */
  private record Load(long offset, Segment segment) {}

  private final String name;
  private final byte[] file;
  private final boolean wide;
  private final Cells cells;

  /** Names and contents may overlap in the file; this keeps their sum in proportion to it. */
  private long budget;

  ElfReader(String name, byte[] file, Cells memory) {
    this.name = name;
    this.file = file;
    if (!recognises(file) || file.length < Elf.EI_NIDENT) {
      throw malformed("it does not start with an ELF header");
    }
    if (file[4] < 1 || file[4] > 2 || file[5] < 1 || file[5] > 2) {
      throw malformed("its class or byte order is unknown");
    }
    wide = file[4] == 2;
    cells = new Cells(memory.bits(), file[5] == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    budget = Math.min(8L * file.length, 2L * ImageFiles.MAX_BYTES);
  }

  static boolean recognises(byte[] file) {
    return file.length >= 4 && ByteBuffer.wrap(file).getInt() == Elf.MAGIC;
  }

  Image read() {
    ByteBuffer header = view(0, Elf.headerSize(wide), "the header").position(Elf.EI_NIDENT);
    int type = header.getChar();
    int machine = header.getChar();
    header.getInt(); // The version.
    long entry = address(header);
    long programOffset = address(header);
    long sectionOffset = address(header);
    int flags = header.getInt();
    header.getChar(); // The header's size.
    List<ByteBuffer> programHeaders =
        table(programOffset, header.getChar(), header.getChar(), Elf.programHeaderSize(wide));
    List<SectionHeader> headers =
        table(sectionOffset, header.getChar(), header.getChar(), Elf.sectionHeaderSize(wide))
            .stream()
            .map(this::sectionHeader)
            .toList();
    ElfTarget.Kind kind = kind(type, programHeaders);
    if (headers.isEmpty() && sectionOffset != 0) {
      throw ImageCode.WRONG_KIND.refusal(
          name + " has over 65,279 sections", "link it, so that they are merged");
    }
    List<Load> loads = loads(programHeaders);
    var symbolsBySection = new HashMap<Integer, List<Symbol>>();
    List<Symbol> symbols = symbols(headers, symbolsBySection);
    List<Section> sections = sections(headers, header.getChar(), loads, symbolsBySection);
    List<Segment> segments =
        programHeaders.isEmpty()
            ? sections.stream().map(Section::contents).toList()
            : loads.stream().map(Load::segment).toList();
    Image image =
        Image.of(cells, segments)
            .withSections(sections)
            .withSymbols(symbols)
            .withElf(new ElfTarget(machine, wide ? 64 : 32, flags, kind));
    // ELF writes "no entry" as 0, so only `_start` can show that 0 is meant.
    boolean hasEntry =
        entry != 0
            || (kind != ElfTarget.Kind.OBJECT
                && symbols.stream().anyMatch(it -> it.value() == 0 && it.name().equals("_start")));
    return hasEntry ? image.withEntry(cells.cellAddress(entry)) : image;
  }

  private ElfTarget.Kind kind(int type, List<ByteBuffer> programHeaders) {
    boolean dynamic = programHeaders.stream().anyMatch(it -> it.getInt(0) == Elf.PT_INTERP);
    return switch (type) {
      case Elf.ET_REL -> ElfTarget.Kind.OBJECT;
      case Elf.ET_EXEC -> dynamic ? ElfTarget.Kind.DYNAMIC : ElfTarget.Kind.EXECUTABLE;
      case Elf.ET_DYN -> dynamic ? ElfTarget.Kind.DYNAMIC : ElfTarget.Kind.SHARED;
      default ->
          throw ImageCode.WRONG_KIND.refusal(
              name
                  + (type == Elf.ET_CORE ? " is a core dump" : " has the unknown ELF type " + type),
              "name the program itself");
    };
  }

  private List<Load> loads(List<ByteBuffer> programHeaders) {
    List<Load> loads = new ArrayList<>();
    for (ByteBuffer header : programHeaders) {
      int type = header.getInt();
      int wideFlags = wide ? header.getInt() : 0;
      long offset = address(header);
      long address = address(header);
      long loadAddress = address(header);
      long stored = address(header);
      long size = address(header);
      int flags = wide ? wideFlags : header.getInt();
      if (type == Elf.PT_LOAD && (size | stored) != 0) {
        var permissions =
            new Permissions(
                (flags & Elf.PF_R) != 0, (flags & Elf.PF_W) != 0, (flags & Elf.PF_X) != 0);
        loads.add(
            new Load(
                offset,
                part(address, offset, stored, size)
                    .loadedAt(cells.cellAddress(loadAddress))
                    .withPermissions(permissions)));
      }
    }
    return loads;
  }

  private List<Section> sections(
      List<SectionHeader> headers,
      int names,
      List<Load> loads,
      Map<Integer, List<Symbol>> symbols) {
    var byAddress = new TreeMap<Long, Segment>(Long::compareUnsigned);
    var byOffset = new TreeMap<Long, Segment>();
    for (Load load : loads) {
      byAddress.put(load.segment.address(), load.segment);
      if (load.segment.size() > 0) {
        byOffset.put(load.offset, load.segment);
      }
    }
    List<Section> sections = new ArrayList<>();
    for (int index = 0; index < headers.size(); index++) {
      SectionHeader header = headers.get(index);
      if ((header.flags() & Elf.SHF_ALLOC) == 0 || header.size() == 0) {
        continue;
      }
      long stored = header.type() == Elf.SHT_NOBITS ? 0 : header.size();
      Segment part = part(header.address(), header.offset(), stored, header.size());
      // Banks share addresses, so stored bytes are traced by their place in the file.
      Map.Entry<Long, Segment> holder =
          stored > 0 ? byOffset.floorEntry(header.offset()) : byAddress.floorEntry(part.address());
      if (holder != null) {
        Segment segment = holder.getValue();
        part = part.loadedAt(segment.loadAddress() + part.address() - segment.address());
      }
      var permissions =
          new Permissions(
              true,
              (header.flags() & Elf.SHF_WRITE) != 0,
              (header.flags() & Elf.SHF_EXECINSTR) != 0);
      String title = names == 0 ? "" : string(headers, names, header.name());
      sections.add(
          new Section(
              title, part.withPermissions(permissions), symbols.getOrDefault(index, List.of())));
    }
    return sections;
  }

  private Segment part(long address, long offset, long stored, long size) {
    ByteBuffer data = view(stored == 0 ? 0 : offset, stored, "a segment or section");
    long room = (wide ? -1L : 0xFFFF_FFFFL) - address;
    if (size < stored
        || size - stored > MAX_ZERO_FILL
        || Long.compareUnsigned(size - 1, room) > 0) {
      throw malformed("the part at %#x has an impossible size".formatted(address));
    }
    if (Long.remainderUnsigned(address, cells.bytes()) != 0 || stored % cells.bytes() != 0) {
      throw malformed(
          "the part at %#x is not made of %s-bit cells".formatted(address, cells.bits()));
    }
    spend(stored);
    long start = cells.cellAddress(address);
    return new Segment(start, start, data, size - stored, Permissions.ALL);
  }

  /** Also sorts them into {@code bySection}. A stripped library still has its dynamic ones. */
  private List<Symbol> symbols(List<SectionHeader> headers, Map<Integer, List<Symbol>> bySection) {
    SectionHeader table =
        headers.stream()
            .filter(each -> each.type() == Elf.SHT_SYMTAB || each.type() == Elf.SHT_DYNSYM)
            .min(Comparator.comparingLong(SectionHeader::type))
            .orElse(null);
    if (table == null) {
      return List.of();
    }
    List<Symbol> symbols = new ArrayList<>();
    ByteBuffer entries = view(table.offset(), table.size(), "the symbol table");
    while (entries.remaining() >= Elf.symbolSize(wide)) {
      long nameOffset = word(entries);
      long value = wide ? 0 : word(entries);
      long size = wide ? 0 : word(entries);
      int info = entries.get() & 0xFF;
      entries.get(); // The visibility.
      int section = entries.getChar();
      if (wide) {
        value = entries.getLong();
        size = entries.getLong();
      }
      if (nameOffset == 0 || section == 0 || (info & 15) > Elf.STT_FUNC) {
        continue;
      }
      Symbol.Kind kind =
          switch (info & 15) {
            case Elf.STT_FUNC -> Symbol.Kind.FUNCTION;
            case Elf.STT_OBJECT -> Symbol.Kind.OBJECT;
            default -> section == Elf.SHN_ABS ? Symbol.Kind.CONSTANT : Symbol.Kind.LABEL;
          };
      value = kind == Symbol.Kind.CONSTANT ? value : cells.cellAddress(value);
      symbols.add(
          new Symbol(string(headers, table.link(), nameOffset), value, size, kind, info >> 4 != 0));
      bySection.computeIfAbsent(section, _ -> new ArrayList<>()).add(symbols.getLast());
    }
    return symbols;
  }

  private SectionHeader sectionHeader(ByteBuffer in) {
    return new SectionHeader(
        word(in), word(in), address(in), address(in), address(in), address(in), word(in), word(in));
  }

  private List<ByteBuffer> table(long offset, int stride, int count, int entrySize) {
    if (count > 0 && stride < entrySize) {
      throw malformed("the entries of a header table are too small");
    }
    List<ByteBuffer> entries = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      entries.add(view(offset + i * stride, entrySize, "a header table"));
    }
    return entries;
  }

  private String string(List<SectionHeader> headers, long table, long offset) {
    if (table >= headers.size()) {
      throw malformed("a string table is missing");
    }
    SectionHeader header = headers.get((int) table);
    ByteBuffer strings = view(header.offset(), header.size(), "a string table");
    for (long end = offset; end < strings.limit(); end++) {
      if (strings.get((int) end) == 0) {
        spend(end - offset);
        return new String(file, (int) (header.offset() + offset), (int) (end - offset), UTF_8);
      }
    }
    throw malformed("a name runs past its string table");
  }

  private ByteBuffer view(long offset, long size, String what) {
    if (offset < 0 || size < 0 || size > file.length - offset) {
      throw malformed(what + " runs past the end of the file");
    }
    return ByteBuffer.wrap(file).slice((int) offset, (int) size).order(cells.order());
  }

  private void spend(long bytes) {
    budget -= bytes;
    if (budget < 0) {
      throw malformed("its parts overlap many times over");
    }
  }

  private long address(ByteBuffer in) {
    return wide ? in.getLong() : word(in);
  }

  private static long word(ByteBuffer in) {
    return Integer.toUnsignedLong(in.getInt());
  }

  private Refusal malformed(String reason) {
    return ImageCode.BAD_ELF.refusal(
        name + " is not a usable ELF file: " + reason, "build or copy the file again");
  }
}
