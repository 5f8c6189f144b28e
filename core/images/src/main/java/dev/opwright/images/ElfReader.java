package dev.opwright.images;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads ELF. */
final class ElfReader {
  private static final long MAX_ZERO_FILL = 1L << 40;

  /** A segment, and where its bytes start in the file. */
  private record Load(long offset, Segment segment) {}

  private final String name;
  private final ElfFile elf;
  private final Cells cells;

  ElfReader(String name, byte[] file, Cells memory) {
    this.name = name;
    this.elf =
        new ElfFile(
            ByteBuffer.wrap(file),
            reason ->
                ImageCode.BAD_ELF.refusal(
                    name + " is not a usable ELF file: " + reason, "build or copy the file again"));
    this.cells = new Cells(memory.bits(), elf.order);
  }

  static boolean recognises(byte[] file) {
    return ElfFile.recognises(ByteBuffer.wrap(file));
  }

  Image read() {
    ElfTarget.Kind kind = kind(elf.type, elf.programHeaders);
    List<Load> loads = loads(elf.programHeaders);
    var symbolsBySection = new HashMap<Integer, List<Symbol>>();
    List<Symbol> symbols = symbols(symbolsBySection);
    List<Section> sections = sections(loads, symbolsBySection);
    List<Segment> segments =
        elf.programHeaders.isEmpty()
            ? sections.stream().map(Section::contents).toList()
            : loads.stream().map(Load::segment).toList();
    Image image =
        Image.of(cells, segments)
            .withSections(sections)
            .withSymbols(symbols)
            .withNotes(notes())
            .withElf(
                new ElfTarget(
                    elf.machine,
                    elf.wide ? 64 : 32,
                    elf.flags,
                    kind,
                    List.of(),
                    hasExecutableStack(),
                    interpreter(),
                    ElfAttributes.of(elf)));
    // ELF writes "no entry" as 0, so only `_start` can show that 0 is meant.
    boolean hasEntry =
        elf.entry != 0
            || (kind != ElfTarget.Kind.OBJECT
                && symbols.stream().anyMatch(it -> it.value() == 0 && it.name().equals("_start")));
    return hasEntry ? image.withEntry(cells.cellAddress(elf.entry)) : image;
  }

  /** Of the compressed debug sections, only those of the line table are worth inflating. */
  private List<Section> notes() {
    var notes = new ArrayList<Section>();
    var inflatable = new HashSet<>(List.of(".debug_line", ".debug_line_str"));
    for (ElfFile.Part it : elf.sections) {
      boolean compressed = it.has(Elf.SHF_COMPRESSED);
      if (it.name().startsWith(".debug")
          && !it.has(Elf.SHF_ALLOC)
          && (!compressed || inflatable.remove(it.name()))) {
        try {
          ByteBuffer data = compressed ? elf.inflate(it) : it.data();
          notes.add(new Section(it.name(), new Segment(0, 0, data, 0, Permissions.READ_ONLY)));
        } catch (Refusal _) {
          // The program is usable without its lines.
        }
      }
    }
    return notes;
  }

  private String interpreter() {
    for (ByteBuffer header : elf.programHeaders) {
      if (header.getInt(0) == Elf.PT_INTERP) {
        long offset = elf.wide ? header.getLong(8) : header.getInt(4);
        long size = elf.wide ? header.getLong(32) : header.getInt(16);
        return ElfAttributes.string(elf.view(offset, size, "the name of its loader"));
      }
    }
    return "";
  }

  private boolean hasExecutableStack() {
    return elf.programHeaders.stream()
        .anyMatch(
            it ->
                it.getInt(0) == Elf.PT_GNU_STACK && (it.getInt(elf.wide ? 4 : 24) & Elf.PF_X) != 0);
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
      int wideFlags = elf.wide ? header.getInt() : 0;
      long offset = elf.address(header);
      long address = elf.address(header);
      long loadAddress = elf.address(header);
      long stored = elf.address(header);
      long size = elf.address(header);
      int flags = elf.wide ? wideFlags : header.getInt();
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

  private List<Section> sections(List<Load> loads, Map<Integer, List<Symbol>> symbols) {
    var byAddress = new TreeMap<Long, Segment>(Long::compareUnsigned);
    var byOffset = new TreeMap<Long, Segment>();
    for (Load load : loads) {
      byAddress.put(load.segment.address(), load.segment);
      if (load.segment.size() > 0) {
        byOffset.put(load.offset, load.segment);
      }
    }
    Map<Integer, List<Relocation>> relocations = relocations();
    List<Section> sections = new ArrayList<>();
    for (int index = 0; index < elf.sections.size(); index++) {
      ElfFile.Part header = elf.section(index);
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

      sections.add(
          new Section(
              header.name(),
              part.withPermissions(permissions),
              symbols.getOrDefault(index, List.of()),
              0,
              relocations.getOrDefault(index, List.of())));
    }
    return sections;
  }

  /** By section: all those of an object, and those by which a dynamic linker fills in a name. */
  private Map<Integer, List<Relocation>> relocations() {
    var bySection = new HashMap<Integer, List<Relocation>>();
    var tables = new HashMap<Integer, List<ElfFile.Entry>>();
    var byAddress = new TreeMap<Long, Integer>();
    for (int index = 0; index < elf.sections.size(); index++) {
      if (elf.section(index).has(Elf.SHF_ALLOC) && elf.section(index).data().hasRemaining()) {
        byAddress.put(elf.section(index).address(), index);
      }
    }
    boolean isObject = elf.type == Elf.ET_REL;
    for (ElfFile.Part table : elf.sections) {
      if ((table.type() != Elf.SHT_RELA && table.type() != Elf.SHT_REL)
          || !(isObject ? elf.section(table.info()) : table).has(Elf.SHF_ALLOC)) {
        continue;
      }
      List<ElfFile.Entry> names =
          tables.computeIfAbsent(
              table.link(), it -> it == 0 ? List.of() : elf.symbols(elf.section(it)));
      for (ElfFile.Relocation it : elf.relocations(table)) {
        Map.Entry<Long, Integer> holder = byAddress.floorEntry(it.offset());
        if (isObject || (it.symbol() != 0 && holder != null)) {
          bySection
              .computeIfAbsent(
                  isObject || holder == null ? table.info() : holder.getValue(),
                  _ -> new ArrayList<>())
              .add(
                  new Relocation(
                      cells.cellAddress(it.offset()),
                      it.type(),
                      nameOf(it.symbol(), names),
                      it.addend()));
        }
      }
    }
    return bySection;
  }

  private String nameOf(int symbol, List<ElfFile.Entry> table) {
    if (symbol == 0) {
      return "";
    } else if (symbol < 0 || symbol >= table.size()) {
      throw elf.malformed("a relocation names a symbol that it lacks");
    }
    ElfFile.Entry entry = table.get(symbol);
    return entry.type() == Elf.STT_SECTION ? elf.section(entry.section()).name() : entry.name();
  }

  private Segment part(long address, long offset, long stored, long size) {
    ByteBuffer data = elf.view(stored == 0 ? 0 : offset, stored, "a segment or section");
    long room = (elf.wide ? -1L : 0xFFFF_FFFFL) - address;
    if (size < stored
        || size - stored > MAX_ZERO_FILL
        || Long.compareUnsigned(size - 1, room) > 0) {
      throw elf.malformed("the part at %#x has an impossible size".formatted(address));
    }
    if (Long.remainderUnsigned(address, cells.bytes()) != 0 || stored % cells.bytes() != 0) {
      throw elf.malformed(
          "the part at %#x is not made of %s-bit cells".formatted(address, cells.bits()));
    }
    elf.spend(stored);
    long start = cells.cellAddress(address);
    return new Segment(start, start, data, size - stored, Permissions.ALL);
  }

  /** Also sorts them into {@code bySection}. A stripped library still has its dynamic ones. */
  private List<Symbol> symbols(Map<Integer, List<Symbol>> bySection) {
    List<Symbol> symbols = new ArrayList<>();
    for (ElfFile.Entry entry :
        elf.sections.stream()
            .filter(each -> each.type() == Elf.SHT_SYMTAB || each.type() == Elf.SHT_DYNSYM)
            .min(Comparator.comparingInt(ElfFile.Part::type))
            .map(elf::symbols)
            .orElse(List.of())) {
      if (entry.name().isEmpty()
          || entry.section() == 0
          || (entry.type() > Elf.STT_FUNC && entry.type() != Elf.STT_GNU_IFUNC)) {
        continue;
      }
      Symbol.Kind kind =
          switch (entry.type()) {
            case Elf.STT_FUNC, Elf.STT_GNU_IFUNC -> Symbol.Kind.FUNCTION;
            case Elf.STT_OBJECT -> Symbol.Kind.OBJECT;
            default -> entry.section() == Elf.SHN_ABS ? Symbol.Kind.CONSTANT : Symbol.Kind.LABEL;
          };
      long value = kind == Symbol.Kind.CONSTANT ? entry.value() : cells.cellAddress(entry.value());
      symbols.add(
          new Symbol(entry.name(), value, entry.size(), kind, entry.binding() != Elf.STB_LOCAL));
      bySection.computeIfAbsent(entry.section(), _ -> new ArrayList<>()).add(symbols.getLast());
    }
    return symbols;
  }
}
