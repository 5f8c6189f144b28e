package dev.opwright.images;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The immutable contents of one memory, with what is known about them. */
public record Image(
    Cells cells,
    List<Segment> segments,
    OptionalLong entry,
    List<Symbol> symbols,
    List<Section> sections,
    Optional<ElfTarget> elf) {
  public Image {
    segments = List.copyOf(segments);
    symbols = List.copyOf(symbols);
    sections = List.copyOf(sections);
  }

  public static Image of(Cells cells, List<Segment> segments) {
    return new Image(cells, segments, OptionalLong.empty(), List.of(), List.of(), Optional.empty());
  }

  public Image withEntry(long address) {
    return new Image(cells, segments, OptionalLong.of(address), symbols, sections, elf);
  }

  public Image withSymbols(List<Symbol> symbols) {
    return new Image(cells, segments, entry, symbols, sections, elf);
  }

  public Image withSections(List<Section> sections) {
    return new Image(cells, segments, entry, symbols, sections, elf);
  }

  public Image withElf(ElfTarget target) {
    return new Image(cells, segments, entry, symbols, sections, Optional.of(target));
  }

  /** The entry; without one, the address of the first executable segment with bytes, or 0. */
  public long start() {
    if (entry.isPresent()) {
      return entry.getAsLong();
    }
    for (Segment segment : segments) {
      if (segment.permissions().execute() && segment.size() > 0) {
        return segment.address();
      }
    }
    return 0;
  }
}
