package dev.opwright.images.dwarf;

import dev.opwright.images.Image;
import dev.opwright.images.SourceLine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Tells the source line of an address. It does no work until it is first asked. */
public final class LineTable {
  /** From an address on, code is of a line; of none, if that is 0. */
  public record Row(long address, Supplier<String> file, int line) {}

  /** Rows with rising addresses, of which there is at least one, for code without gaps. */
  public record Sequence(List<Row> rows, long end) {
    private long start() {
      return rows.getFirst().address;
    }

    private Optional<SourceLine> find(long address) {
      Row row = rows.get(lastAtOrBelow(address, rows, Row::address));
      return row.line > 0
          ? Optional.of(new SourceLine(row.file.get(), row.line))
          : Optional.empty();
    }
  }

  /** A sequence, and the highest end of it and all that start before it. */
  private record Entry(Sequence sequence, long reach) {}

  private final Supplier<List<Sequence>> source;
  private final boolean mayHoldDeadCode;
  private @Nullable List<Entry> entries;

  private LineTable(Supplier<List<Sequence>> source, boolean mayHoldDeadCode) {
    this.source = source;
    this.mayHoldDeadCode = mayHoldDeadCode;
  }

  public static LineTable of(Supplier<List<Sequence>> sequences) {
    return new LineTable(sequences, false);
  }

  /**
   * Reads DWARF 2 to 5 from sections, which are empty if missing. A damaged unit has no lines.
   *
   * @param startsAtZero whether there is code at 0, where linkers also put what they leave out
   */
  public static LineTable read(
      Function<String, ByteBuffer> sections, ByteOrder order, boolean startsAtZero) {
    return new LineTable(
        () ->
            LineProgram.readAll(sections, order).stream()
                .filter(it -> startsAtZero || it.start() != 0)
                .toList(),
        true);
  }

  /** The lines of an image, by addresses that count cells. */
  public static LongFunction<Optional<SourceLine>> of(Image image) {
    LineTable table =
        read(
            name ->
                image.notes().stream()
                    .filter(it -> it.name().equals(name))
                    .findFirst()
                    .map(it -> ByteBuffer.wrap(it.contents().bytes()))
                    .orElse(ByteBuffer.allocate(0)),
            image.cells().order(),
            image.segments().stream().anyMatch(it -> it.address() == 0 && it.size() > 0));
    return address -> table.find(address * image.cells().bytes());
  }

  /** Nothing also where two pieces of code share the address, as banks do. */
  public Optional<SourceLine> find(long address) {
    List<Entry> all = entries();
    Sequence found = null;
    for (int at = lastAtOrBelow(address, all, it -> it.sequence.start());
        at >= 0 && Long.compareUnsigned(address, all.get(at).reach) < 0;
        at--) {
      Sequence next = all.get(at).sequence;
      if (Long.compareUnsigned(address, next.end) >= 0) {
        continue;
      } else if (found == null) {
        found = next;
      } else if (mayHoldDeadCode && next.start() == 0 && found.start() != 0) {
        break;
      } else {
        return Optional.empty();
      }
    }
    return found == null ? Optional.empty() : found.find(address);
  }

  private List<Entry> entries() {
    if (entries == null) {
      var sorted = new ArrayList<>(source.get());
      sorted.sort(Comparator.comparing(Sequence::start, Long::compareUnsigned));
      entries = new ArrayList<>();
      long reach = 0;
      for (Sequence it : sorted) {
        reach = Long.compareUnsigned(it.end, reach) > 0 ? it.end : reach;
        entries.add(new Entry(it, reach));
      }
    }
    return entries;
  }

  /** An index in a sorted list; -1 if all are above. */
  private static <T> int lastAtOrBelow(long address, List<T> list, ToLongFunction<T> key) {
    int low = 0;
    for (int high = list.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(key.applyAsLong(list.get(middle)), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }
}
