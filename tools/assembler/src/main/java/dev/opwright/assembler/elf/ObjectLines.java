package dev.opwright.assembler.elf;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Cells;
import dev.opwright.images.SourceLine;
import dev.opwright.images.dwarf.Dwarf;
import dev.opwright.images.dwarf.LineTable;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the source line of a place in an object, for a finding. Every section of an object starts
 * at 0, so each has a table of its own, in which the others count as left out.
 */
final class ObjectLines {
  private final RelocationKinds kinds;
  private final ElfFile file;
  private final List<ElfFile.Entry> symbols;
  private final Map<Integer, LineTable> tables = new HashMap<>();
  private final Map<Integer, List<ElfFile.Relocation>> relocations = new HashMap<>();

  ObjectLines(RelocationKinds kinds, ElfFile file, List<ElfFile.Entry> symbols) {
    this.kinds = kinds;
    this.file = file;
    this.symbols = symbols;
  }

  /** As {@code FILE:LINE}, if the object has debug information. */
  Optional<String> find(int section, long offset) {
    return tables
        .computeIfAbsent(
            section, _ -> LineTable.read(name -> contents(name, section), file.order, true))
        .find(offset)
        .map(SourceLine::toString);
  }

  private ByteBuffer contents(String name, int code) {
    try {
      for (int index = 0; index < file.sections.size(); index++) {
        ElfFile.Part part = file.section(index);
        if (part.name().equals(name)) {
          ByteBuffer data = part.has(Elf.SHF_COMPRESSED) ? file.inflate(part) : part.data();
          return name.equals(Dwarf.LINE) ? relocated(data, index, code) : data;
        }
      }
      return ByteBuffer.allocate(0);
    } catch (Refusal _) {
      // The finding then names the section and the offset.
      return ByteBuffer.allocate(0);
    }
  }

  private ByteBuffer relocated(ByteBuffer data, int section, int code) {
    byte[] bytes = new byte[data.limit()];
    data.get(0, bytes);
    for (ElfFile.Relocation it : relocations.computeIfAbsent(section, this::relocationsOf)) {
      if (!apply(it, bytes, code)) {
        throw file.malformed("its line table has a relocation that makes no sense there");
      }
    }
    return ByteBuffer.wrap(bytes);
  }

  private List<ElfFile.Relocation> relocationsOf(int section) {
    return file.sections.stream()
        .filter(it -> it.type() == Elf.SHT_RELA && it.info() == section)
        .flatMap(it -> file.relocations(it).stream())
        .toList();
  }

  private boolean apply(ElfFile.Relocation it, byte[] bytes, int code) {
    RelocationKind kind = kinds.of(it.type());
    if (kind != null && kind.action() == RelocationKind.Action.NONE) {
      return true;
    } else if (kind == null
        || kind.bits() == 0
        || it.offset() < 0
        || it.offset() > bytes.length - Math.ceilDiv(kind.bits(), 8)
        || Integer.compareUnsigned(it.symbol(), symbols.size()) >= 0) {
      return false;
    }
    ElfFile.Entry symbol = symbols.get(it.symbol());
    boolean leftOut = symbol.section() != code && file.section(symbol.section()).has(Elf.SHF_ALLOC);
    long target = symbol.value() + it.addend();
    var field = new Cells(kind.bits(), file.order);
    int at = (int) it.offset();
    switch (kind.action()) {
      case SET -> field.put(bytes, at, leftOut ? -1 : target);
      case LOW -> field.put(bytes, at, target);
      case ADD -> field.put(bytes, at, field.get(bytes, at) + target);
      case SUBTRACT -> field.put(bytes, at, field.get(bytes, at) - target);
      default -> {
        return false;
      }
    }
    return true;
  }
}
