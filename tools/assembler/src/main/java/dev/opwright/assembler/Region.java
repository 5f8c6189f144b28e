package dev.opwright.assembler;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A range of one memory, in which sections are placed. Addresses and the size count cells.
 *
 * @param space the memory's name; otherwise the one that holds code
 * @param fill if given, the output covers the whole region, and unused cells hold this
 * @param load where the output holds the region; otherwise at its address
 * @param file a file of its own, or {@link #NO_FILE}; otherwise the main output
 * @param sections those that go here, beside the section of the region's own name
 * @param bank which of the regions at one address it is
 */
public record Region(
    String name,
    Optional<String> space,
    long address,
    long size,
    OptionalLong fill,
    OptionalLong load,
    Optional<String> file,
    List<String> sections,
    OptionalInt bank) {
  /** One that is in no bank. */
  public Region(
      String name,
      Optional<String> space,
      long address,
      long size,
      OptionalLong fill,
      OptionalLong load,
      Optional<String> file,
      List<String> sections) {
    this(name, space, address, size, fill, load, file, sections, OptionalInt.empty());
  }

  /** The file of a region that only reserves addresses. */
  public static final String NO_FILE = "none";

  public Region {
    sections = List.copyOf(sections);
  }

  /** A region of the code's memory, in the main output. */
  public static Region of(String name, long address, long size) {
    OptionalLong unset = OptionalLong.empty();
    return new Region(
        name, Optional.empty(), address, size, unset, unset, Optional.empty(), List.of());
  }

  public Region withFile(String path) {
    return new Region(name, space, address, size, fill, load, Optional.of(path), sections, bank);
  }

  public Region inBank(int number) {
    return new Region(
        name, space, address, size, fill, load, file, sections, OptionalInt.of(number));
  }
}
