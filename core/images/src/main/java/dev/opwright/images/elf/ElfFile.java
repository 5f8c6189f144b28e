package dev.opwright.images.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * An ELF file's header and tables. Each is a checked view, so no size in it causes an allocation.
 */
public final class ElfFile {
  /** A section. {@code data} is empty if the file does not hold it. */
  public record Part(
      String name,
      int type,
      long flags,
      long address,
      long offset,
      long size,
      int link,
      int info,
      long alignment,
      ByteBuffer data) {
    public boolean has(int flag) {
      return (flags & flag) != 0;
    }
  }

  public record Entry(String name, long value, long size, int binding, int type, int section) {}

  public record Relocation(long offset, int symbol, int type, long addend) {}

  public final boolean wide;
  public final ByteOrder order;
  public final int type;
  public final int machine;
  public final long entry;
  public final int flags;
  public final List<ByteBuffer> programHeaders;
  public final List<Part> sections = new ArrayList<>();

  private final ByteBuffer file;
  private final Function<String, Refusal> malformed;

  /** Names and contents may overlap in the file; this keeps their sum in proportion to it. */
  private long budget;

  /** {@code malformed} words the refusal for a reason. */
  public ElfFile(ByteBuffer file, Function<String, Refusal> malformed) {
    this.file = file;
    this.malformed = malformed;
    this.budget = 8L * file.limit();
    if (!recognises(file) || file.limit() < Elf.EI_NIDENT) {
      throw malformed("it does not start with an ELF header");
    } else if (file.get(4) < 1 || file.get(4) > 2 || file.get(5) < 1 || file.get(5) > 2) {
      throw malformed("its class or byte order is unknown");
    }
    wide = file.get(4) == 2;
    order = file.get(5) == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    ByteBuffer header = view(0, Elf.headerSize(wide), "the header").position(Elf.EI_NIDENT);
    type = header.getChar();
    machine = header.getChar();
    header.getInt(); // The version.
    entry = address(header);
    long programOffset = address(header);
    long sectionOffset = address(header);
    flags = header.getInt();
    header.getChar(); // The header's size.
    programHeaders =
        table(programOffset, header.getChar(), header.getChar(), Elf.programHeaderSize(wide));
    List<ByteBuffer> headers =
        table(sectionOffset, header.getChar(), header.getChar(), Elf.sectionHeaderSize(wide));
    if (headers.isEmpty() && sectionOffset != 0) {
      throw malformed("it has over 65,279 sections");
    }
    int names = header.getChar();
    ByteBuffer strings =
        names == 0
            ? null
            : names < headers.size()
                ? part(headers.get(names).duplicate().order(order), "").data
                : ByteBuffer.allocate(0);
    for (ByteBuffer each : headers) {
      sections.add(part(each, strings == null ? "" : string(strings, each.getInt(0))));
    }
  }

  public static boolean recognises(ByteBuffer file) {
    return file.limit() >= 4 && file.duplicate().getInt(0) == Elf.MAGIC;
  }

  private Part part(ByteBuffer in, String name) {
    int kind = in.position(4).getInt();
    long bits = address(in);
    long address = address(in);
    long offset = address(in);
    long size = address(in);
    boolean stored = kind != Elf.SHT_NOBITS && kind != 0 && size != 0;
    return new Part(
        name,
        kind,
        bits,
        address,
        offset,
        size,
        in.getInt(),
        in.getInt(),
        address(in),
        view(stored ? offset : 0, stored ? size : 0, "a section"));
  }

  public Part section(int index) {
    if (index < 0 || index >= sections.size()) {
      throw malformed("it names a section that it lacks");
    }
    return sections.get(index);
  }

  /** The bytes of a section that zlib has compressed. */
  public ByteBuffer inflate(Part part) {
    ByteBuffer in = part.data.duplicate().order(order);
    int header = wide ? 24 : 12;
    long size =
        in.remaining() < header || in.getInt() != 1 ? -1 : address(in.position(wide ? 8 : 4));
    if (size < 0 || size > Math.min(1 << 27, 1100L * in.limit())) {
      throw malformed("section " + part.name + " is not compressed with zlib, or is too large");
    }
    ByteBuffer out = ByteBuffer.allocate((int) size).order(order);
    try (var inflater = new Inflater()) {
      inflater.setInput(in.position(header));
      if (inflater.inflate(out) == size) {
        return out.flip();
      }
      throw malformed("section " + part.name + " is cut short");
    } catch (DataFormatException _) {
      throw malformed("section " + part.name + " is damaged");
    }
  }

  /** The entries of a symbol table, from the empty first one. */
  public List<Entry> symbols(Part table) {
    ByteBuffer strings = section(table.link).data;
    ByteBuffer in = table.data.duplicate().order(order);
    var symbols = new ArrayList<Entry>(in.remaining() / Elf.symbolSize(wide));
    while (in.remaining() >= Elf.symbolSize(wide)) {
      int name = in.getInt();
      long value = wide ? 0 : address(in);
      long size = wide ? 0 : address(in);
      int info = in.get() & 0xFF;
      in.get(); // The visibility, which only concerns dynamic linking.
      int section = in.getChar();
      symbols.add(
          new Entry(
              name == 0 ? "" : string(strings, name),
              wide ? in.getLong() : value,
              wide ? in.getLong() : size,
              info >> 4,
              info & 15,
              section));
    }
    return symbols;
  }

  /** The entries of a relocation table. Those of {@link Elf#SHT_REL} have the addend 0. */
  public List<Relocation> relocations(Part table) {
    boolean hasAddends = table.type == Elf.SHT_RELA;
    ByteBuffer in = table.data.duplicate().order(order);
    spend(in.remaining());
    var relocations = new ArrayList<Relocation>();
    while (in.remaining() >= (wide ? 8 : 4) * (hasAddends ? 3 : 2)) {
      long offset = address(in);
      long info = address(in);
      long addend = !hasAddends ? 0 : wide ? in.getLong() : in.getInt();
      relocations.add(
          new Relocation(
              offset,
              (int) (info >>> (wide ? 32 : 8)),
              wide ? (int) info : (int) info & 0xFF,
              addend));
    }
    return relocations;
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

  private String string(ByteBuffer strings, int offset) {
    for (int end = offset; end >= 0 && end < strings.limit(); end++) {
      if (strings.get(end) == 0) {
        spend(end - offset);
        byte[] name = new byte[end - offset];
        strings.get(offset, name);
        return new String(name, UTF_8);
      }
    }
    throw malformed("a name runs past its string table");
  }

  public ByteBuffer view(long offset, long size, String what) {
    if (offset < 0 || size < 0 || size > file.limit() - offset) {
      throw malformed(what + " runs past the end of the file");
    }
    return file.slice((int) offset, (int) size).order(order);
  }

  /** Counts bytes that are about to be copied. */
  public void spend(long bytes) {
    budget -= bytes;
    if (budget < 0) {
      throw malformed("its parts overlap many times over");
    }
  }

  /** Reads a field of the file's class. */
  public long address(ByteBuffer in) {
    return wide ? in.getLong() : Integer.toUnsignedLong(in.getInt());
  }

  public Refusal malformed(String reason) {
    return malformed.apply(reason);
  }
}
