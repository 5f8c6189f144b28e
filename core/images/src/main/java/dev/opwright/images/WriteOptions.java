package dev.opwright.images;

import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * How an image is laid out in a file. Start from {@link #DEFAULT}.
 *
 * @param base the address of a flat file's first cell; otherwise the lowest one in use
 * @param fill the value of the cells in a flat file's gaps
 * @param wordBits the width of a hardware memory's words; otherwise one cell
 * @param lane the byte of each word to write, 0 being the least significant; otherwise all
 * @param depth the words of a hardware memory; otherwise as many as are used
 * @param tapeName the name in a tape's headers
 * @param tapeLoader whether a tape starts with a BASIC program that loads and runs the code
 */
public record WriteOptions(
    OptionalLong base,
    long fill,
    OptionalInt wordBits,
    OptionalInt lane,
    OptionalInt depth,
    String tapeName,
    boolean tapeLoader) {
  public static final WriteOptions DEFAULT =
      new WriteOptions(
          OptionalLong.empty(),
          0,
          OptionalInt.empty(),
          OptionalInt.empty(),
          OptionalInt.empty(),
          "code",
          false);

  /** The settings that differ from the default, by their names as options. */
  List<String> given() {
    return Stream.of(
            base.isPresent() ? "base" : "",
            fill != 0 ? "fill" : "",
            wordBits.isPresent() ? "word-width" : "",
            lane.isPresent() ? "lane" : "",
            depth.isPresent() ? "depth" : "",
            tapeLoader ? "loader" : "")
        .filter(name -> !name.isEmpty())
        .toList();
  }

  public WriteOptions withBase(long address) {
    return new WriteOptions(
        OptionalLong.of(address), fill, wordBits, lane, depth, tapeName, tapeLoader);
  }

  public WriteOptions withFill(long cell) {
    return new WriteOptions(base, cell, wordBits, lane, depth, tapeName, tapeLoader);
  }

  public WriteOptions withWordBits(int bits) {
    return new WriteOptions(base, fill, OptionalInt.of(bits), lane, depth, tapeName, tapeLoader);
  }

  public WriteOptions withLane(int index) {
    return new WriteOptions(
        base, fill, wordBits, OptionalInt.of(index), depth, tapeName, tapeLoader);
  }

  public WriteOptions withDepth(int words) {
    return new WriteOptions(
        base, fill, wordBits, lane, OptionalInt.of(words), tapeName, tapeLoader);
  }

  public WriteOptions withTape(String name, boolean loader) {
    return new WriteOptions(base, fill, wordBits, lane, depth, name, loader);
  }
}
