package dev.opwright.images;

import java.util.ArrayList;
import java.util.List;

/** An image as one array from {@code base} on, with its gaps filled. */
record Flat(long base, byte[] bytes) {
  /**
   * Starts and ends on a multiple of {@code wordCells} from the base, which defaults to one too.
   */
  static Flat of(Image image, WriteOptions options, int wordCells, int maxBytes) {
    Cells cells = image.cells();
    List<Segment> loaded = loaded(image);
    if (loaded.isEmpty()) {
      return new Flat(options.base().orElse(0), new byte[0]);
    }
    long lowest = loaded.getFirst().loadAddress();
    long base = options.base().orElse(lowest - Long.remainderUnsigned(lowest, wordCells));
    if (Long.compareUnsigned(lowest, base) < 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "address %#x lies below the file's base, %#x".formatted(lowest, base), "lower the base");
    }
    Segment last = loaded.getLast();
    long distance = last.loadAddress() - base;
    if (distance < 0 || distance > maxBytes || distance * cells.bytes() + last.size() > maxBytes) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "a flat file from %#x to past %#x would hold over %s KiB"
              .formatted(base, last.loadAddress(), maxBytes >> 10),
          "move the parts closer together, or write hex, srec or elf, which keep gaps");
    }
    int wordBytes = wordCells * cells.bytes();
    int used = (int) distance * cells.bytes() + last.size();
    byte[] bytes = new byte[Math.ceilDiv(used, wordBytes) * wordBytes];
    for (int at = 0; options.fill() != 0 && at < bytes.length; at += cells.bytes()) {
      cells.put(bytes, at, options.fill());
    }
    for (Segment segment : loaded) {
      int offset = (int) (segment.loadAddress() - base) * cells.bytes();
      System.arraycopy(segment.bytes(), 0, bytes, offset, segment.size());
    }
    return new Flat(base, bytes);
  }

  /** The segments that have bytes, by load address. Refuses an overlap. */
  static List<Segment> loaded(Image image) {
    List<Segment> loaded = new ArrayList<>(image.segments());
    loaded.removeIf(segment -> segment.size() == 0);
    loaded.sort((a, b) -> Long.compareUnsigned(a.loadAddress(), b.loadAddress()));
    for (int i = 1; i < loaded.size(); i++) {
      Segment before = loaded.get(i - 1);
      long address = loaded.get(i).loadAddress();
      long length = Math.ceilDiv(before.size(), image.cells().bytes());
      if (Long.compareUnsigned(address - before.loadAddress(), length) < 0) {
        throw ImageCode.OVERLAP.refusal(
            "two parts of the image are loaded at %#x".formatted(address), "move one of them");
      }
    }
    return loaded;
  }
}
