package dev.opwright.images.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes an ELF file: its header, its sections with their headers, its symbols and its names. */
public final class ElfTables {
  private final boolean wide;
  private final ByteOrder order;
  private final List<ElfFile.Part> sections = new ArrayList<>();
  private final Map<Integer, Long> entrySizes = new HashMap<>();
  private final ByteArrayOutputStream names = new ByteArrayOutputStream();

  public ElfTables(boolean wide, ByteOrder order) {
    this.wide = wide;
    this.order = order;
    names.write(0);
    add("", 0, 0, 0, 0, 0, new byte[0]);
  }

  /** The index that the next section gets. */
  public int count() {
    return sections.size();
  }

  /** Adds a section. If it has data, {@link #write} finds that a place; else its offset counts. */
  public int add(ElfFile.Part section) {
    sections.add(section);
    return sections.size() - 1;
  }

  public int add(
      String name, int type, long flags, int link, int info, long alignment, byte[] data) {
    return add(
        new ElfFile.Part(
            name, type, flags, 0, 0, data.length, link, info, alignment, ByteBuffer.wrap(data)));
  }

  /** Gives a section whose equal entries may be merged the size of one. */
  public void setEntrySize(int section, long bytes) {
    entrySizes.put(section, bytes);
  }

  /**
   * A table of the type {@link Elf#SHT_RELA}, or of {@link Elf#SHT_REL}, which holds no addends.
   */
  public byte[] relocations(int type, List<ElfFile.Relocation> relocations) {
    ByteBuffer out = buffer(relocations.size() * entrySize(type));
    for (ElfFile.Relocation it : relocations) {
      put(out, it.offset(), (long) it.symbol() << (wide ? 32 : 8) | it.type());
      if (type == Elf.SHT_RELA) {
        put(out, it.addend());
      }
    }
    return out.array();
  }

  public ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(order);
  }

  /** Adds the last two sections. The local symbols must come first; the empty one is added. */
  public void addSymbols(List<ElfFile.Entry> symbols) {
    ByteBuffer out =
        buffer((symbols.size() + 1) * Elf.symbolSize(wide)).position(Elf.symbolSize(wide));
    for (ElfFile.Entry symbol : symbols) {
      out.putInt(name(symbol.name()));
      if (!wide) {
        put(out, symbol.value(), symbol.size());
      }
      out.put((byte) (symbol.binding() << 4 | symbol.type()))
          .put((byte) 0)
          .putShort((short) symbol.section());
      if (wide) {
        put(out, symbol.value(), symbol.size());
      }
    }
    int locals = 1 + (int) symbols.stream().filter(it -> it.binding() == Elf.STB_LOCAL).count();
    add(".symtab", Elf.SHT_SYMTAB, 0, count() + 1, locals, 8, out.array());
  }

  /**
   * The file. The caller fills in the program headers, which follow the header, and the sections
   * that have no data here.
   *
   * @param reserved the bytes at its start that those take
   */
  public ByteBuffer write(
      int type, int machine, int flags, long entry, int programHeaders, long reserved) {
    int[] titles = new int[count() + 1];
    for (int index = 0; index < titles.length; index++) {
      titles[index] = name(index < count() ? sections.get(index).name() : ".strtab");
    }
    // One string table, the last section, names both sections and symbols.
    add(".strtab", Elf.SHT_STRTAB, 0, 0, 0, 1, names.toByteArray());
    long[] offsets = new long[count()];
    long end = Math.max(reserved, Elf.headerSize(wide));
    for (int index = 1; index < count(); index++) {
      ElfFile.Part section = sections.get(index);
      end = section.data().hasRemaining() ? (end + 7) & -8 : end;
      offsets[index] =
          section.data().hasRemaining() || section.offset() == 0 ? end : section.offset();
      end += section.data().remaining();
    }
    long headersAt = (end + 7) & -8;
    ByteBuffer out =
        ByteBuffer.allocate(
                Math.toIntExact(headersAt + (long) count() * Elf.sectionHeaderSize(wide)))
            .putInt(Elf.MAGIC)
            .order(order);
    out.put((byte) (wide ? 2 : 1))
        .put((byte) (order == ByteOrder.BIG_ENDIAN ? 2 : 1))
        .put((byte) 1)
        .position(Elf.EI_NIDENT);
    out.putShort((short) type).putShort((short) machine).putInt(1);
    put(out, entry, programHeaders == 0 ? 0 : Elf.headerSize(wide), headersAt);
    out.putInt(flags).putShort((short) Elf.headerSize(wide));
    out.putShort((short) (programHeaders == 0 ? 0 : Elf.programHeaderSize(wide)))
        .putShort((short) programHeaders);
    out.putShort((short) Elf.sectionHeaderSize(wide))
        .putShort((short) count())
        .putShort((short) (count() - 1));
    out.position((int) headersAt);
    for (int index = 0; index < count(); index++) {
      ElfFile.Part section = sections.get(index);
      out.put((int) offsets[index], section.data(), 0, section.data().remaining());
      out.putInt(titles[index]).putInt(section.type());
      put(out, section.flags(), section.address(), offsets[index], section.size());
      out.putInt(section.link()).putInt(section.info());
      put(
          out,
          section.alignment(),
          entrySizes.getOrDefault(index, (long) entrySize(section.type())));
    }
    return out.position(Elf.headerSize(wide));
  }

  private int entrySize(int type) {
    return switch (type) {
      case Elf.SHT_SYMTAB -> Elf.symbolSize(wide);
      case Elf.SHT_RELA -> wide ? 24 : 12;
      case Elf.SHT_REL -> wide ? 16 : 8;
      case Elf.SHT_GROUP -> 4;
      default -> 0;
    };
  }

  /** Writes fields of the file's class. */
  public void put(ByteBuffer out, long... values) {
    for (long value : values) {
      if (wide) {
        out.putLong(value);
      } else {
        out.putInt((int) value);
      }
    }
  }

  private int name(String name) {
    if (name.isEmpty()) {
      return 0;
    }
    int offset = names.size();
    names.writeBytes(name.getBytes(UTF_8));
    names.write(0);
    return offset;
  }

  /** Adds a section for each build attribute, whose key is a vendor and a tag below 128. */
  public void addAttributes(Map<String, String> attributes) {
    new TreeMap<>(attributes)
        .forEach(
            (key, value) -> {
              String vendor = key.substring(0, key.lastIndexOf(' '));
              byte[] owner = (vendor + '\0').getBytes(StandardCharsets.UTF_8);
              byte[] text = (value + '\0').getBytes(StandardCharsets.UTF_8);
              // The scope, which is the whole file; this length; the tag; the text.
              int inner = 1 + Integer.BYTES + 1 + text.length;
              int outer = Integer.BYTES + owner.length + inner;
              ByteBuffer out = buffer(1 + outer).put((byte) 'A').putInt(outer).put(owner);
              out.put((byte) 1).putInt(inner);
              out.put((byte) Integer.parseInt(key.substring(vendor.length() + 1))).put(text);
              add("." + vendor + ".attributes", Elf.SHT_ATTRIBUTES, 0, 0, 0, 1, out.array());
            });
  }
}
