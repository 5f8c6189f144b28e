package dev.opwright.images;

import java.util.List;

/**
 * A named part of one of an image's segments, such as {@code .text}.
 *
 * @param symbols those that are defined in it. An address alone does not tell, since banks share
 *     addresses, and so do the sections of an object file.
 * @param threadAlignment 0, unless it is the pattern for each thread's own variables
 */
public record Section(
    String name,
    Segment contents,
    List<Symbol> symbols,
    long threadAlignment,
    List<Relocation> relocations) {
  public Section(String name, Segment contents, List<Symbol> symbols, long threadAlignment) {
    this(name, contents, symbols, threadAlignment, List.of());
  }

  public Section(String name, Segment contents, List<Symbol> symbols) {
    this(name, contents, symbols, 0);
  }

  public Section {
    symbols = List.copyOf(symbols);
    relocations = List.copyOf(relocations);
  }

  public Section(String name, Segment contents) {
    this(name, contents, List.of());
  }

  public Section withContents(Segment contents) {
    return new Section(name, contents, symbols, threadAlignment, relocations);
  }

  public Section withSymbols(List<Symbol> symbols) {
    return new Section(name, contents, symbols, threadAlignment, relocations);
  }
}
