package dev.opwright.emulator.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What answers at each address of a space. A later range covers an earlier one. */
final class AddressMap {
  /** What the guest finds in a range. */
  enum Kind {
    RAM(0),
    /** Ignores writes. */
    ROM(Window.SLOW_WRITE),
    /** A write is a fault. */
    PROTECTED(Window.SLOW_WRITE),
    DEVICE(Window.SLOW_WRITE | Window.SLOW_READ),
    UNMAPPED(Window.SLOW_WRITE | Window.SLOW_READ);

    final int marks;

    Kind(int marks) {
      this.marks = marks;
    }
  }

  record Range(
      long first,
      long last,
      long mask,
      Kind kind,
      @Nullable Peripheral device,
      boolean executable) {
    Range(long first, long last, long mask, Kind kind, @Nullable Peripheral device) {
      this(first, last, mask, kind, device, true);
    }

    boolean holds(long address) {
      return Long.compareUnsigned((address & mask) - first, last - first) <= 0;
    }

    boolean overlaps(long from, long to) {
      return mask != -1
          || (Long.compareUnsigned(to, first) >= 0 && Long.compareUnsigned(from, last) <= 0);
    }

    boolean covers(long from, long to) {
      return mask == -1 && holds(from) && holds(to);
    }
  }

  /** The newest is first, and the last holds every address. */
  private final List<Range> ranges = new ArrayList<>();

  AddressMap(Range everywhere) {
    ranges.add(everywhere);
  }

  void add(Range range) {
    ranges.removeIf(old -> old.mask == -1 && range.covers(old.first, old.last));
    // A heap grows in many small steps, which must not make the list long.
    Range newest = ranges.isEmpty() ? range : ranges.getFirst();
    boolean joins =
        range.device == null
            && range.first != 0
            && newest.last == range.first - 1
            && newest.kind == range.kind
            && newest.executable == range.executable;
    ranges.addFirst(
        joins
            ? new Range(
                ranges.removeFirst().first, range.last, -1, range.kind, null, range.executable)
            : range);
  }

  Range at(long address) {
    for (int at = 0; ; at++) {
      if (ranges.get(at).holds(address)) {
        return ranges.get(at);
      }
    }
  }

  /** The marks of every kind that can be found in a range. */
  int marksWithin(long first, long last) {
    int marks = 0;
    long from = first;
    while (true) {
      long to = endOfRun(from, last);
      marks |= at(from).kind.marks;
      if (to == last) {
        break;
      }
      from = to + 1;
    }
    for (Range range : ranges) {
      marks |= range.mask == -1 ? 0 : range.kind.marks;
    }
    return marks;
  }

  /** The last address, up to a limit, before the next start or end of a fully decoded range. */
  long endOfRun(long from, long limit) {
    long end = limit;
    for (Range range : ranges) {
      if (range.mask == -1 && range.overlaps(from, end)) {
        long edge = range.holds(from) ? range.last : range.first - 1;
        end = Long.compareUnsigned(edge, end) < 0 ? edge : end;
      }
    }
    return end;
  }

  /** The mapped stretches of a window, in order; none if a device answers there too. */
  List<Window.Run> runsIn(Window window) {
    var runs = new ArrayList<Window.Run>();
    for (int start = 0; start < window.cells; ) {
      long from = window.base + start;
      int end = (int) (endOfRun(from, window.base + window.cells - 1) - window.base) + 1;
      Kind kind = at(from).kind;
      if (kind == Kind.DEVICE) {
        return List.of();
      } else if (kind != Kind.UNMAPPED) {
        boolean joins = !runs.isEmpty() && runs.getLast().end() == start;
        runs.add(new Window.Run(joins ? runs.removeLast().start() : start, end));
      }
      start = end;
    }
    return ranges.stream().anyMatch(range -> range.mask != -1) ? List.of() : runs;
  }

  /** Marks the cells of a window that are not plain RAM. */
  void mark(Window window, long first, long last) {
    boolean mirrors = ranges.stream().anyMatch(range -> range.mask != -1);
    for (long from = first; window.holds(from, 1) && Long.compareUnsigned(from, last) <= 0; ) {
      long to = mirrors && window.markShift == 0 ? from : endOfRun(from, last);
      int marks = from == to ? at(from).kind.marks : marksWithin(from, to);
      if (marks != 0) {
        window.mark(from, to, marks);
      }
      from = to + 1;
    }
  }
}
