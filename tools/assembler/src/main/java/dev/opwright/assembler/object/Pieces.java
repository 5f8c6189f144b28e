package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Which statement gave which bytes of an object, in the order of the source. There is a piece for
 * nearly every line, so they are packed into arrays.
 */
public final class Pieces {
  /** A range of a fragment's fixed bytes, or else its tail. */
  public record Piece(Text place, int fragment, int from, int to, boolean isTail, boolean isCode) {}

  /** A line of a file or of an expansion, and how many pieces there were before it. */
  public record Line(Text text, boolean expanded, Listed listed, int firstPiece, boolean isRun) {}

  /** Which lines a listing shows. */
  public enum Listed {
    ALL,
    /** Those that no condition skips. */
    ACTIVE,
    WITH_BYTES,
    NONE
  }

  private static final int CHUNK = 1 << 10;
  private static final int FIELDS = 4;
  private static final int TAIL = 1;
  private static final int CODE = 2;

  private final List<int[]> numbers = new ArrayList<>();
  private final PieceOrigins origins = new PieceOrigins();
  private final List<Line> lines = new ArrayList<>();
  private int[] lastNumbers = {};

  private int count;
  private int size;

  Pieces() {}

  void add(Text place, int fragment, int bytes, boolean isTail, boolean isCode) {
    Origin origin = place.origin();
    origins.add(count, origin.asWritten());
    int slot = count++ & CHUNK - 1;
    if (slot == 0 || slot * FIELDS == lastNumbers.length) {
      makeRoom(slot);
    }
    lastNumbers[slot * FIELDS] = size;
    lastNumbers[slot * FIELDS + 1] = fragment << 2 | (isTail ? TAIL : 0) | (isCode ? CODE : 0);
    lastNumbers[slot * FIELDS + 2] = origin.sourceOffset(place.start());
    lastNumbers[slot * FIELDS + 3] = origin.sourceOffset(place.end());
    size += bytes;
  }

  private void makeRoom(int slot) {
    if (slot == 0) {
      // Most objects of a link are small.
      lastNumbers = new int[(count == 1 ? CHUNK / 16 : CHUNK) * FIELDS];
      numbers.add(lastNumbers);
    } else {
      lastNumbers = Arrays.copyOf(lastNumbers, 4 * lastNumbers.length);
      numbers.set(0, lastNumbers);
    }
  }

  /** Gives the last piece more bytes. */
  void extend(int bytes) {
    size += bytes;
  }

  void addLine(Text text, boolean expanded, Listed listed) {
    lines.add(new Line(text, expanded, listed, count, false));
  }

  void replaceLine(Text old, Text text) {
    if (!lines.isEmpty() && lines.getLast() instanceof Line last && last.text == old) {
      lines.set(
          lines.size() - 1,
          new Line(text, last.expanded, last.listed, last.firstPiece, last.isRun));
    }
  }

  /** Notes that the last line is neither skipped nor part of a definition. */
  void markRun() {
    if (!lines.isEmpty() && lines.getLast() instanceof Line last && !last.isRun) {
      lines.set(
          lines.size() - 1, new Line(last.text, last.expanded, last.listed, last.firstPiece, true));
    }
  }

  public int count() {
    return count;
  }

  private int field(int index, int field) {
    return numbers.get(index / CHUNK)[index % CHUNK * FIELDS + field];
  }

  public Piece get(int index) {
    int flags = field(index, 1);
    int start = field(index, 2);
    return new Piece(
        new Text(origins.of(index), start, Math.max(start, field(index, 3))),
        flags >>> 2,
        field(index, 0),
        endOf(index),
        (flags & TAIL) != 0,
        (flags & CODE) != 0);
  }

  public int fragmentOf(int index) {
    return field(index, 1) >>> 2;
  }

  /** Where a piece's fixed bytes end among the object's. */
  int endOf(int index) {
    return index + 1 < count ? field(index + 1, 0) : size;
  }

  boolean isTail(int index) {
    return (field(index, 1) & TAIL) != 0;
  }

  public boolean isCode(int index) {
    return (field(index, 1) & CODE) != 0;
  }

  /** The first piece that is in a fragment or a later one. */
  public int firstOf(int fragment) {
    return firstAtLeast(1, fragment << 2);
  }

  /** The statement that gave the fixed byte at a position. */
  public Text placeOf(int position) {
    return get(firstAtLeast(0, position + 1) - 1).place();
  }

  /** Positions and fragments both rise from piece to piece. */
  private int firstAtLeast(int field, int value) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (field(middle, field) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Every line that was read, if a listing was asked for. */
  public List<Line> lines() {
    return Collections.unmodifiableList(lines);
  }
}
