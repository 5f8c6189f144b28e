package dev.opwright.images;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * The immutable contents of one memory, with what is known about them.
 *
 * @param notes sections that are not loaded, such as those of debug information
 */
public record Image(
    Cells cells,
    List<Segment> segments,
    OptionalLong entry,
    List<Symbol> symbols,
    List<Section> sections,
    Optional<ElfTarget> elf,
    List<Section> notes) {
  public Image(
      Cells cells,
      List<Segment> segments,
      OptionalLong entry,
      List<Symbol> symbols,
      List<Section> sections,
      Optional<ElfTarget> elf) {
    this(cells, segments, entry, symbols, sections, elf, List.of());
  }

  public Image {
    notes = List.copyOf(notes);
    segments = List.copyOf(segments);
    symbols = List.copyOf(symbols);
    sections = List.copyOf(sections);
  }

  public static Image of(Cells cells, List<Segment> segments) {
    return new Image(cells, segments, OptionalLong.empty(), List.of(), List.of(), Optional.empty());
  }

  public Image withEntry(long address) {
    return new Image(cells, segments, OptionalLong.of(address), symbols, sections, elf, notes);
  }

  public Image withSymbols(List<Symbol> symbols) {
    return new Image(cells, segments, entry, symbols, sections, elf, notes);
  }

  public Image withSections(List<Section> sections) {
    return new Image(cells, segments, entry, symbols, sections, elf, notes);
  }

  public Image withNotes(List<Section> notes) {
    return new Image(cells, segments, entry, symbols, sections, elf, notes);
  }

  public Image withSegments(List<Segment> segments) {
    return new Image(cells, segments, entry, symbols, sections, elf, notes);
  }

  public Image withElf(ElfTarget target) {
    return new Image(cells, segments, entry, symbols, sections, Optional.of(target), notes);
  }

  /** The same with these bits set, or cleared, in the entry and in the address of each function. */
  public Image withFunctionBits(long bits, boolean set) {
    if (bits == 0) {
      return this;
    }
    LongUnaryOperator change = address -> set ? address | bits : address & ~bits;
    UnaryOperator<List<Symbol>> inSymbols =
        some ->
            some.stream()
                .map(
                    it ->
                        it.kind() != Symbol.Kind.FUNCTION
                            ? it
                            : new Symbol(
                                it.name(),
                                change.applyAsLong(it.value()),
                                it.size(),
                                it.kind(),
                                it.global()))
                .toList();
    UnaryOperator<List<Section>> inSections =
        some -> some.stream().map(it -> it.withSymbols(inSymbols.apply(it.symbols()))).toList();
    return new Image(
        cells,
        segments,
        entry.stream().map(change).findFirst(),
        inSymbols.apply(symbols),
        inSections.apply(sections),
        elf.map(
            it ->
                it.withHeaders(
                    it.headers().stream()
                        .map(
                            header ->
                                new ElfTarget.Header(
                                    header.type(),
                                    header.flags(),
                                    inSections.apply(header.sections())))
                        .toList())),
        notes);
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
