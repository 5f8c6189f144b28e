package dev.opwright.c.preprocess;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One reading of a file. */
final class Inclusion {
  /** What a #line says: the file's name, and what to add to the numbers of its lines. */
  record Renumbering(String name, int shift) {}

  final SplicedText spliced;

  /** The directive that brought it in; null for the main file. */
  final @Nullable Token includedAt;

  /** Whether it is the compiler's or the system's, and so gives no warnings. */
  boolean system;

  private final TreeMap<Integer, Renumbering> renumberings = new TreeMap<>();

  Inclusion(SplicedText spliced, @Nullable Token includedAt, boolean system) {
    this.spliced = spliced;
    this.includedAt = includedAt;
    this.system = system;
  }

  /** Gives a name and a number to the line after the one that ends at an offset. */
  void renumber(int offset, String name, int line) {
    renumberings.put(offset, new Renumbering(name, line - 1 - physicalLine(offset)));
  }

  String nameAt(int offset) {
    Map.Entry<Integer, Renumbering> last = renumberings.floorEntry(offset);
    return last == null ? spliced.source.name() : last.getValue().name();
  }

  int lineAt(int offset) {
    Map.Entry<Integer, Renumbering> last = renumberings.floorEntry(offset);
    return physicalLine(offset) + (last == null ? 0 : last.getValue().shift());
  }

  private int physicalLine(int offset) {
    return spliced.source.lineOf(spliced.original(offset));
  }
}
