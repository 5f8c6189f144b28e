package dev.opwright.images;

import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.images.elf.ElfTables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/** Writes a static executable: headers, contents, symbols, names, and then section headers. */
final class ElfWriter {
  private static final int MAX_SECTIONS = 10_000;

  private final Image image;
  private final Cells cells;
  private final ElfTarget target;
  private final boolean wide;
  private final ElfTables tables;
  private final TreeMap<Long, Integer> sectionAt = new TreeMap<>(Long::compareUnsigned);
  private final List<ElfFile.Entry> symbols = new ArrayList<>();
  private final Set<Symbol> listed = new HashSet<>();

  /** The sections that each thread has a copy of. */
  private final List<Section> perThread;

  ElfWriter(Image image) {
    this.image = image;
    cells = image.cells();
    target = image.elf().orElse(new ElfTarget(0, 32, 0));
    wide = target.bits() == 64;
    tables = new ElfTables(wide, cells.order());
    perThread =
        image.sections().stream()
            .filter(it -> it.threadAlignment() > 0)
            .sorted(Comparator.comparing(it -> it.contents().address(), Long::compareUnsigned))
            .toList();
  }

  byte[] write() {
    Flat.loaded(image);
    List<Segment> segments = new ArrayList<>(image.segments());
    segments.removeIf(segment -> segment.size() == 0 && segment.zeroFill() == 0);
    segments.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
    requireRoom(Math.max(segments.size(), image.sections().size()) <= MAX_SECTIONS);
    List<ElfTarget.Header> given = target.headers();
    int more = perThread.isEmpty() ? 0 : 1;
    long headerBytes =
        Elf.headerSize(wide)
            + (long) (given.isEmpty() ? segments.size() + more : given.size())
                * Elf.programHeaderSize(wide);
    var layout =
        given.isEmpty()
            ? new ElfLayout(cells, segments, headerBytes)
            : new ElfLayout(cells, headerBytes, given);
    if (image.sections().isEmpty()) {
      segments.forEach(segment -> addSection(new Section(usualName(segment), segment), layout));
    }
    image.sections().forEach(section -> addSection(section, layout));
    image
        .notes()
        .forEach(
            note -> tables.add(note.name(), Elf.SHT_PROGBITS, 0, 0, 0, 1, note.contents().bytes()));
    tables.addAttributes(target.attributes());
    // A symbol that no section lists goes by its address.
    for (Symbol symbol : image.symbols()) {
      if (!listed.contains(symbol)) {
        Map.Entry<Long, Integer> section =
            symbol.kind() == Symbol.Kind.CONSTANT
                ? null
                : sectionAt.floorEntry(cells.byteAddress(symbol.value()));
        addSymbol(symbol, section == null ? Elf.SHN_ABS : section.getValue(), false);
      }
    }
    symbols.sort(Comparator.comparingInt(ElfFile.Entry::binding));
    tables.addSymbols(symbols);
    requireRoom(
        layout.end() + image.notes().stream().mapToLong(it -> it.contents().size()).sum()
            <= ImageFiles.MAX_BYTES);
    long entry = requireAddress(cells.byteAddress(image.entry().orElse(0)));
    ByteBuffer out =
        tables.write(
            Elf.ET_EXEC,
            target.machine(),
            target.flags(),
            entry,
            given.isEmpty() ? layout.loads().size() + more : given.size(),
            // A loader maps whole pages, and the given headers may let zeros follow within the last
            // one.
            Math.max(
                headerBytes,
                given.isEmpty()
                    ? layout.end()
                    : layout.end() + ElfLayout.PAGE - 1 & -ElfLayout.PAGE));
    Iterator<ElfLayout.Load> loads = layout.loads().iterator();
    for (ElfTarget.Header header : given.isEmpty() ? usualHeaders(layout) : given) {
      putProgramHeader(
          out,
          header,
          header.type() == Elf.PT_LOAD ? loads.next() : span(header.sections(), layout));
    }
    segments.stream()
        .filter(it -> it.size() > 0)
        .forEach(segment -> out.put((int) layout.offsetOf(segment), segment.bytes()));
    return out.array();
  }

  private List<ElfTarget.Header> usualHeaders(ElfLayout layout) {
    var headers =
        new ArrayList<>(
            Collections.nCopies(
                layout.loads().size(),
                new ElfTarget.Header(Elf.PT_LOAD, OptionalInt.empty(), List.of())));
    if (!perThread.isEmpty()) {
      headers.add(new ElfTarget.Header(Elf.PT_TLS, OptionalInt.of(Elf.PF_R), perThread));
    }
    return headers;
  }

  private static String usualName(Segment segment) {
    Permissions may = segment.permissions();
    return may.execute() ? ".text" : may.write() ? ".data" : ".rodata";
  }

  /** Bytes and zero fill need a header each. */
  private void addSection(Section section, ElfLayout layout) {
    Segment part = section.contents();
    boolean ofThreads = section.threadAlignment() > 0;
    long address = requireAddress(cells.byteAddress(part.address()));
    long zerosAt = address + part.size();
    long flags =
        Elf.SHF_ALLOC
            | (part.permissions().write() ? Elf.SHF_WRITE : 0)
            | (part.permissions().execute() ? Elf.SHF_EXECINSTR : 0)
            | (ofThreads ? Elf.SHF_TLS : 0);
    int first = tables.count();
    ByteBuffer none = ByteBuffer.allocate(0);
    if (part.size() > 0) {
      sectionAt.put(
          address,
          tables.add(
              new ElfFile.Part(
                  section.name(),
                  Elf.typeOf(section.name()),
                  flags,
                  address,
                  layout.offsetOf(part),
                  part.size(),
                  0,
                  0,
                  1,
                  none)));
    }
    if (part.zeroFill() > 0) {
      String name = part.size() == 0 && !image.sections().isEmpty() ? section.name() : ".bss";
      // The zeros of threads take no room in a segment.
      long offset =
          ofThreads
              ? span(perThread, layout).offset() + zerosAt - span(perThread, layout).address()
              : layout.offsetOf(part) + part.size();
      sectionAt.put(
          zerosAt,
          tables.add(
              new ElfFile.Part(
                  name, Elf.SHT_NOBITS, flags, zerosAt, offset, part.zeroFill(), 0, 0, 1, none)));
    }
    for (Symbol symbol : tables.count() == first ? List.<Symbol>of() : section.symbols()) {
      listed.add(symbol);
      addSymbol(
          symbol,
          Long.compareUnsigned(cells.byteAddress(symbol.value()), zerosAt) >= 0
              ? tables.count() - 1
              : first,
          ofThreads);
    }
  }

  private static ElfLayout.Load span(List<Section> sections, ElfLayout layout) {
    return layout.span(
        sections, sections.isEmpty() ? 0 : layout.offsetOf(sections.getFirst().contents()));
  }

  private void addSymbol(Symbol symbol, int section, boolean ofThreads) {
    boolean constant = symbol.kind() == Symbol.Kind.CONSTANT;
    long value =
        constant
            ? symbol.value()
            : cells.byteAddress(
                symbol.value() - (ofThreads ? perThread.getFirst().contents().address() : 0));
    int type =
        switch (symbol.kind()) {
          case FUNCTION -> Elf.STT_FUNC;
          case OBJECT -> Elf.STT_OBJECT;
          case LABEL, CONSTANT -> Elf.STT_NOTYPE;
        };
    symbols.add(
        new ElfFile.Entry(
            symbol.name(),
            value,
            symbol.size(),
            symbol.global() ? Elf.STB_GLOBAL : Elf.STB_LOCAL,
            ofThreads ? Elf.STT_TLS : type,
            constant ? Elf.SHN_ABS : section));
  }

  private void putProgramHeader(ByteBuffer out, ElfTarget.Header header, ElfLayout.Load load) {
    Permissions may = load.permissions();
    int flags =
        header
            .flags()
            .orElse(
                (may.read() ? Elf.PF_R : 0)
                    | (may.write() ? Elf.PF_W : 0)
                    | (may.execute() ? Elf.PF_X : 0));
    requireAddress(load.address() + Math.max(0, load.size() - 1));
    out.putInt(header.type());
    if (wide) {
      out.putInt(flags);
    }
    tables.put(
        out,
        load.offset(),
        requireAddress(load.address()),
        requireAddress(load.loadAddress()),
        load.stored(),
        requireAddress(load.size()));
    if (!wide) {
      out.putInt(flags);
    }
    tables.put(
        out,
        header.type() == Elf.PT_LOAD
            ? ElfLayout.PAGE
            : header.sections().stream().mapToLong(Section::threadAlignment).reduce(1, Math::max));
  }

  private long requireAddress(long value) {
    if (!wide && value >>> 32 != 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "%#x does not fit in a 32-bit ELF file".formatted(value), "use a lower address");
    }
    return value;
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
}
