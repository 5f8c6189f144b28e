package dev.opwright.assembler.dis;

import dev.opwright.images.Cells;
import dev.opwright.images.Permissions;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The blocks of an image, and the references between them. */
public final class Program {
  /** Smaller numbers are counts and characters far more often than addresses. */
  private static final long LEAST_GUESS = 0x100;

  /** A reference, and the block of the code that makes it. */
  record Use(Block from, long address, Reference reference) {}

  final Processor processor;
  final Cells cells;
  final ModeTracker modes;
  final long mask;
  final List<Block> blocks = new ArrayList<>();
  final List<Use> uses = new ArrayList<>();

  final Set<Long> jumpTargets = new HashSet<>();

  /** By their loads, the blocks that are stored right behind others and run elsewhere. */
  final Map<Long, Block> copied = new HashMap<>();

  /** Whether the image says which parts are code, as an ELF file does. */
  final boolean hasSections;

  /** The bytes of an address in data; 0 if no directive writes one. */
  final int pointerBytes;

  /** Whether loads and stores reach the memory that holds the code, and no other. */
  final boolean hasOneMemory;

  /** By place, the setting of the modes under which code was first reached. */
  private final Map<Long, Integer> settings = new HashMap<>();

  private final TreeMap<Long, Block> byAddress = new TreeMap<>(Long::compareUnsigned);

  /** The sections must be in the order of their loads. */
  public Program(
      Processor processor, List<Section> sections, boolean hasSections, ModeTracker modes) {
    this.modes = modes;
    Memory memory = processor.description().code();
    this.processor = processor;
    this.cells = new Cells(memory.cellBits(), memory.order());
    this.mask = Type.mask(memory.addressBits());
    this.hasSections = hasSections;
    int count = Math.ceilDiv(memory.addressBits(), cells.bits());
    this.pointerBytes =
        count == 1 || (cells.bits() == Byte.SIZE && Integer.bitCount(count) == 1)
            ? count * cells.bytes()
            : 0;
    this.hasOneMemory =
        processor.description().state().memories().stream().filter(it -> !it.ports()).count() == 1;
    sections.stream().filter(it -> it.contents().size() > 0).forEach(this::addBytes);
    sections.forEach(this::addZeros);
  }

  /** A file that is larger than the memory gives a block for each time that the addresses wrap. */
  private void addBytes(Section section) {
    Segment segment = section.contents();
    byte[] bytes = segment.bytes();
    List<Ranges.Range> ranges = Ranges.of(section, cells.bytes());
    for (int from = 0; from < bytes.length; ) {
      int offset = from / cells.bytes();
      long address = segment.address() + offset & mask;
      long count = ((long) bytes.length - from) / cells.bytes();
      count = Long.compareUnsigned(count - 1, mask - address) > 0 ? mask - address + 1 : count;
      int to = from + (int) count * cells.bytes();
      Block block =
          add(
              section,
              address,
              segment.loadAddress() + offset,
              Arrays.copyOfRange(bytes, from, to),
              0);
      for (Ranges.Range range : ranges) {
        if (range.from() < to && range.to() > from) {
          block.cuts.set(Math.max(0, range.from() - from));
          if (range.isData()) {
            block.markData(Math.max(0, range.from() - from), Math.min(to, range.to()) - from);
          }
        }
      }
      from = to;
    }
  }

  private void addZeros(Section section) {
    Segment segment = section.contents();
    long address = segment.address() + segment.size() / cells.bytes();
    long last = address + segment.zeroFill() / cells.bytes() - 1;
    Map.Entry<Long, Block> below = byAddress.floorEntry(last);
    boolean overlaps =
        below != null
            && Long.compareUnsigned(below.getKey() + below.getValue().size - 1, address) >= 0;
    if (segment.zeroFill() >= cells.bytes() && !overlaps && (last & mask) == last) {
      add(section, address, address, new byte[0], segment.zeroFill());
    }
  }

  private Block add(Section section, long address, long load, byte[] bytes, long zeros) {
    Permissions permissions = section.contents().permissions();
    var block =
        new Block(blocks.size(), section.name(), address, load, bytes, zeros, permissions, cells);
    for (Symbol symbol : section.symbols()) {
      if (Ranges.isName(symbol)
          && (block.holds(symbol.value()) || symbol.value() == address + block.size)) {
        block.symbols.add(symbol);
      }
    }
    blocks.add(block);
    byAddress.putIfAbsent(address, block);
    return block;
  }

  int settingAt(Block block, int offset) {
    return settings.isEmpty()
        ? modes.first
        : settings.getOrDefault(block.place(offset), modes.first);
  }

  /** Notes the setting for code that has not been decoded yet. */
  void reach(Block block, int offset, int setting) {
    if (setting != modes.first
        && offset < block.bytes.length
        && block.mark(offset) == Block.Mark.UNKNOWN) {
      settings.putIfAbsent(block.place(offset), setting);
    }
  }

  @Nullable Form formAt(Block block, int offset) {
    return processor
        .decoder(settingAt(block, offset))
        .form(block.bytes, offset, block.bytes.length);
  }

  /** Leaves out the blocks that no file holds, for a source that cannot declare them. */
  void dropZeros() {
    blocks.removeIf(it -> it.bytes.length == 0);
    byAddress.values().removeIf(it -> it.bytes.length == 0);
  }

  /** The block with an address. Banks share addresses, so the one that asks comes first. */
  @Nullable Block find(long address, @Nullable Block from) {
    if (from != null && from.holds(address)) {
      return from;
    }
    Map.Entry<Long, Block> below = byAddress.floorEntry(address);
    return below != null && below.getValue().holds(address) ? below.getValue() : null;
  }

  /** The block that is stored at an address, to be copied from there. */
  @Nullable Block copiedFrom(long address) {
    return copied.get(address);
  }

  /** As {@link #find}, or else the block that ends at the address. */
  @Nullable Block findOrEnd(long address, @Nullable Block from) {
    return find(address, from) instanceof Block block
        ? block
        : address == 0 ? null : find(address - 1, from);
  }

  /** The number in some cells, in the memory's order. */
  long number(Block block, int offset, int length) {
    long value = 0;
    int count = length / cells.bytes();
    boolean big = processor.description().code().bigEndian();
    for (int at = 0; at < count; at++) {
      long cell = cells.get(block.bytes, offset + at * cells.bytes());
      value |= cell << cells.bits() * (big ? count - 1 - at : at);
    }
    return value;
  }

  OptionalLong read(long address, int count) {
    return find(address, null) instanceof Block block
            && block.stores(address)
            && block.stores(address + count - 1)
        ? OptionalLong.of(number(block, block.offsetOf(address), count * cells.bytes()))
        : OptionalLong.empty();
  }

  /** Whether a number that nothing shows to be an address is likely to be one. */
  boolean looksLikeAddress(long number, Block from) {
    if (!isLarge(number)) {
      return isSmallAddress(number, from);
    } else if (copied.containsKey(number)) {
      return true;
    } else if (!(find(number, from) instanceof Block block)) {
      return hasSections && findOrEnd(number, from) != null;
    } else {
      return switch (block.markAt(number)) {
        case CODE -> !hasSections || block.symbols.isEmpty() || hasSymbol(number, from);
        case INSIDE -> false;
        case UNKNOWN, POINTER, DATA -> !hasSections || isLikelyItem(block, number);
      };
    }
  }

  /** A symbol is there because something uses it. If that is no jump, it is taken to be this. */
  boolean isSmallAddress(long number, Block from) {
    return hasSections
        && number > 0
        && !isLarge(number)
        && !jumpTargets.contains(number)
        && find(number, from) instanceof Block block
        && block.symbols.stream().anyMatch(it -> it.value() == number);
  }

  /** Constants move with the code, so a number that points amid them must look the part. */
  private boolean isLikelyItem(Block block, long address) {
    return block.permissions.write()
        || !block.stores(address)
        || pointerBytes < Integer.BYTES
        || address % Integer.BYTES == 0
        || block.cuts.get(block.offsetOf(address))
        || Block.isText(block.bytes[block.offsetOf(address)])
        || block.bytes[block.offsetOf(address)] == 0;
  }

  boolean hasSymbol(long address, Block from) {
    return find(address, from) instanceof Block block
        && block.stores(address)
        && !block.symbols.isEmpty()
        && block.cuts.get(block.offsetOf(address));
  }

  static boolean isLarge(long number) {
    return Long.compareUnsigned(number, LEAST_GUESS) >= 0;
  }
}
