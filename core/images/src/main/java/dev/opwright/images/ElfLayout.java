package dev.opwright.images;

import dev.opwright.images.elf.Elf;
import java.util.ArrayList;
import java.util.List;

/** Decides an executable's program headers, and where their bytes lie in the file. */
final class ElfLayout {
  static final int PAGE = 4096;

  /** One program header, in bytes. */
  record Load(
      long address,
      long loadAddress,
      long offset,
      long stored,
      long size,
      Permissions permissions) {}

  private final Cells cells;
  private final List<Load> loads = new ArrayList<>();

  /**
   * A loader maps whole pages, and a later mapping replaces an earlier one. So segments that share
   * a page become one, with the permissions of both.
   */
  ElfLayout(Cells cells, List<Segment> byAddress, long headerBytes) {
    this.cells = cells;
    for (Segment segment : byAddress) {
      long address = cells.byteAddress(segment.address());
      long loadAddress = cells.byteAddress(segment.loadAddress());
      long size = segment.size() + segment.zeroFill();
      Load last = loads.isEmpty() ? null : loads.getLast();
      if (last != null
          && address - last.address() == loadAddress - last.loadAddress()
          && Long.divideUnsigned(address, PAGE)
              == Long.divideUnsigned(last.address() + last.size() - 1, PAGE)) {
        long distance = address - last.address();
        loads.set(
            loads.size() - 1,
            new Load(
                last.address(),
                last.loadAddress(),
                last.offset(),
                segment.size() == 0 ? last.stored() : distance + segment.size(),
                Math.max(last.size(), distance + size),
                last.permissions().union(segment.permissions())));
      } else {
        long free = last == null ? headerBytes : end();
        long offset = free + ((address - free) & (PAGE - 1));
        loads.add(
            new Load(address, loadAddress, offset, segment.size(), size, segment.permissions()));
      }
    }
  }

  /** Lays out the given loadable headers, in their order. */
  ElfLayout(Cells cells, long headerBytes, List<ElfTarget.Header> headers) {
    this.cells = cells;
    for (ElfTarget.Header header : headers) {
      if (header.type() == Elf.PT_LOAD) {
        // The zeros of threads take no room in a segment.
        Load span =
            span(
                header.sections().stream()
                    .filter(it -> it.threadAlignment() == 0 || it.contents().size() > 0)
                    .toList(),
                0);
        long free = loads.isEmpty() ? headerBytes : end();
        loads.add(
            new Load(
                span.address,
                span.loadAddress,
                free + ((span.address - free) & (PAGE - 1)),
                span.stored,
                span.size,
                span.permissions));
      }
    }
  }

  /** From the start of the first section to the end of the last. */
  Load span(List<Section> sections, long offset) {
    Segment first =
        sections.isEmpty() ? Segment.of(0, new byte[0]) : sections.getFirst().contents();
    long address = cells.byteAddress(first.address());
    long stored = 0;
    long size = 0;
    var may = new Permissions(!sections.isEmpty(), false, false);
    for (Section section : sections) {
      Segment part = section.contents();
      long start = cells.byteAddress(part.address()) - address;
      stored = part.size() > 0 ? start + part.size() : stored;
      size = Math.max(size, start + part.size() + part.zeroFill());
      may = may.union(part.permissions());
    }
    return new Load(address, cells.byteAddress(first.loadAddress()), offset, stored, size, may);
  }

  List<Load> loads() {
    return loads;
  }

  /** The offset after the last stored byte; 0 with no segments. */
  long end() {
    return loads.isEmpty() ? 0 : loads.getLast().offset() + loads.getLast().stored();
  }

  /** Where a segment, or a part of one, starts in the file. */
  long offsetOf(Segment part) {
    long address = cells.byteAddress(part.address());
    for (Load load : loads) {
      long distance = address - load.address();
      if ((part.size() == 0
              || distance == cells.byteAddress(part.loadAddress()) - load.loadAddress())
          && Long.compareUnsigned(distance, part.size() == 0 ? load.size() : load.stored()) < 0) {
        return load.offset() + Math.min(distance, load.stored());
      }
    }
    if (part.size() == 0) {
      return PAGE + (address & PAGE - 1);
    }
    throw new IllegalArgumentException("no segment holds the section of " + part);
  }
}
