package dev.opwright.emulator.memory;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The storage outside a window: pages that exist once something is written to them. */
final class Pages {
  static final int SHIFT = 12;
  static final int CELLS = 1 << SHIFT;

  /** A guest that writes all over a 64-bit space is stopped here. */
  private static final long MAX_BYTES = 512 << 20;

  private static final int CACHED = 256;

  /** Some cells, and whether code was fetched from them. */
  static final class Page {
    final long number;
    final byte[] bytes;
    boolean holdsCode;

    /** Whether the whole page can be read plainly, as the map stood at {@link #mapVersion}. */
    boolean readable;

    boolean writable;

    int mapVersion = -1;

    Page(long number, int size) {
      this.number = number;
      this.bytes = new byte[size];
    }
  }

  private final int pageBytes;
  private final TreeSet<Long> withCode = new TreeSet<>();
  private final Map<Long, Page> all = new HashMap<>();
  private final @Nullable Page[] recent = new Page[CACHED];

  Pages(CellCodec codec) {
    pageBytes = CELLS << codec.shift();
  }

  static int offset(long address) {
    return (int) address & CELLS - 1;
  }

  @Nullable Page find(long address) {
    long number = address >>> SHIFT;
    Page page = recent[(int) number & CACHED - 1];
    if (page == null || page.number != number) {
      page = all.get(number);
      recent[(int) number & CACHED - 1] = page;
    }
    return page;
  }

  void markCode(long address) {
    obtain(address).holdsCode = true;
    withCode.add(address >>> SHIFT);
  }

  /** Whether code has been fetched from a page that overlaps a range. */
  boolean holdCode(long first, long last) {
    Long number = withCode.ceiling(first >>> SHIFT);
    return number != null && number <= last >>> SHIFT;
  }

  Page obtain(long address) {
    Page page = find(address);
    if (page == null) {
      if ((long) all.size() * pageBytes >= MAX_BYTES) {
        throw new Fault(
            Fault.Kind.BAD_ACCESS,
            "the guest has written to over " + (MAX_BYTES >> 20) + " MiB of scattered memory",
            null);
      }
      page = new Page(address >>> SHIFT, pageBytes);
      all.put(page.number, page);
    }
    return page;
  }

  /** Moves into a window the pages that it covers. Windows start and end where pages do. */
  void moveInto(Window window, CellCodec codec) {
    Arrays.fill(recent, null);
    for (Iterator<Page> pages = all.values().iterator(); pages.hasNext(); ) {
      Page page = pages.next();
      long address = page.number << SHIFT;
      if (window.holds(address, CELLS)) {
        int at = (int) (address - window.base) << codec.shift();
        System.arraycopy(page.bytes, 0, window.bytes, at, pageBytes);
        pages.remove();
      }
    }
  }
}
