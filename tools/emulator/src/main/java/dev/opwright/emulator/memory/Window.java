package dev.opwright.emulator.memory;

import java.util.ArrayList;
import java.util.List;

/**
 * The stretch of a space that is one array. Marks, one for each granule of cells, tell where an
 * access must take the slow path. A mark also covers the cells before its cause from which one
 * access could reach it, unless granules are single cells.
 */
public final class Window {
  public static final byte CODE = 1;
  public static final byte SLOW_WRITE = 2;
  public static final byte SLOW_READ = 4;

  /** Up to here, every cell has its own mark. */
  private static final int FINE_CELLS = 1 << 20;

  private static final int GRANULE_SHIFT = 6;

  /** The cells that share a mark, unless the window is a whole small space. */
  public static final int GRANULE = 1 << GRANULE_SHIFT;

  /** With more runs than this, the marks are quicker to test. */
  private static final int MAX_RUNS = 4;

  /** Mapped cells, as offsets; the end is excluded. */
  public record Run(int start, int end) {}

  public final long base;
  public final int cells;
  public final byte[] bytes;
  public final byte[] marks;
  public final int markShift;

  /** The most cells of one access, less one. */
  private final int reach;

  /** The end of the last run. It grows with a heap, so translated code reads it as it runs. */
  public int limit;

  private boolean marksReads;
  private final List<Run> runs = new ArrayList<>();

  Window(long base, int cells, CellCodec codec, boolean wholeSpace) {
    this.base = base;
    this.cells = cells;
    this.limit = cells;
    this.bytes = new byte[cells << codec.shift()];
    this.markShift = wholeSpace && cells <= FINE_CELLS ? 0 : GRANULE_SHIFT;
    this.marks = new byte[Math.ceilDiv(cells, 1 << markShift)];
    this.reach = markShift == 0 ? 0 : 64 / codec.bits() - 1;
  }

  /** Whether any read at all must take the slow path. */
  public boolean marksReads() {
    return marksReads;
  }

  /** Whether only the marks tell which reads those are, and the runs do not. */
  public boolean guardsReads() {
    return marksReads && runs.isEmpty();
  }

  /** The stretches outside which translated code must not go, in order. */
  public List<Run> runs() {
    return runs.isEmpty() ? List.of(new Run(0, cells)) : List.copyOf(runs);
  }

  /**
   * Takes the stretches that can be read; none if there is more between them than unmapped cells.
   */
  void setRuns(List<Run> mapped) {
    runs.clear();
    if (markShift != 0 && mapped.size() <= MAX_RUNS) {
      runs.addAll(mapped);
    }
    limit = runs.isEmpty() ? cells : runs.getLast().end;
  }

  /** Extends the last run over new RAM, if that starts in it or right after it. */
  boolean extend(long first, long last) {
    if (runs.isEmpty()
        || !holds(last, 1)
        || first - base < runs.getLast().start
        || first - base > limit) {
      return false;
    }
    limit = Math.max(limit, (int) (last - base) + 1);
    runs.add(new Run(runs.removeLast().start, limit));
    return true;
  }

  public boolean holds(long address, int count) {
    long offset = address - base;
    return offset >= 0 && offset <= cells - count;
  }

  boolean holdsNoCode(long address, int count) {
    return lacks(CODE, address, count);
  }

  /** Whether code has been decoded from the part of a range that is within the window. */
  boolean mayHoldCode(long first, long last) {
    if (!overlaps(first, last)) {
      return false;
    }
    long from = holds(first, 1) ? first : base;
    long to = holds(last, 1) ? last : base + cells - 1;
    return !lacks(CODE, from, (int) (to - from) + 1);
  }

  /** Whether a range is known to be RAM or ROM. */
  public boolean isReadable(long address, int count) {
    return holds(address, count) && (!marksReads || lacks(SLOW_READ, address, count));
  }

  /** Whether a range is known to be RAM. */
  boolean isPlain(long address, int count) {
    return lacks(SLOW_READ | SLOW_WRITE, address, count);
  }

  private boolean lacks(int unwanted, long address, int count) {
    boolean clear = count > 0 && holds(address, count);
    int offset = (int) (address - base);
    for (int at = offset >>> markShift; clear && at <= offset + count - 1 >>> markShift; at++) {
      clear = (marks[at] & unwanted) == 0;
    }
    return clear;
  }

  /** The marks that bear on an access within the window. */
  public int marksAt(int offset, int count) {
    int found = marks[offset >>> markShift];
    for (int more = 1; markShift == 0 && more < count; more++) {
      found |= marks[offset + more];
    }
    return found;
  }

  /** Sets marks for the part of a range that is within the window. */
  void mark(long first, long last, int set) {
    change(first, last, set, 0);
    marksReads |= (set & SLOW_READ) != 0 && overlaps(first, last);
  }

  void unmark(long first, long last, int clear) {
    change(first, last, 0, clear);
  }

  /** Clears the marks of all granules. */
  void unmarkAll(int clear) {
    for (int at = 0; at < marks.length; at++) {
      marks[at] &= (byte) ~clear;
    }
    marksReads &= (clear & SLOW_READ) == 0;
  }

  boolean overlaps(long first, long last) {
    return cells > 0
        && Long.compareUnsigned(last, base) >= 0
        && Long.compareUnsigned(first, base + cells - 1) <= 0;
  }

  private void change(long first, long last, int set, int clear) {
    if (!overlaps(first, last)) {
      return;
    }
    int from = Long.compareUnsigned(first, base) <= 0 ? 0 : (int) (first - base);
    int to = Long.compareUnsigned(last - base, cells) >= 0 ? cells - 1 : (int) (last - base);
    for (int at = Math.max(0, from - reach) >>> markShift; at <= to >>> markShift; at++) {
      marks[at] = (byte) (marks[at] & ~clear | set);
    }
  }
}
