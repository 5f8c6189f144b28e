package dev.opwright.emulator.memory;

import dev.opwright.emulator.memory.AddressMap.Kind;
import dev.opwright.emulator.memory.AddressMap.Range;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.Permissions;
import dev.opwright.images.Segment;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An address space: a window that is one array, sparse pages around it, and a map over both. */
public abstract class Space {
  /** The largest window. */
  public static final int MAX_WINDOW_BYTES = 1 << 30;

  /** A space of at most this size is one window from the start. */
  private static final int SMALL_BYTES = 4 << 20;

  private static final int MANY_STRAYS = 2000;
  private static final int MIN_GROWTH = 1 << 20;
  private static final long LONG_STRIDE = 48 << 20;

  /** The window follows a guest for at most so many bytes. */
  private static final int MAX_FOLLOWED = 160 << 20;

  /** Told of what makes decoded or translated code out of date. */
  public interface Listener {
    /** A cell that may hold code has changed. */
    void codeWritten(long address);

    /** The window, the map or the watches have changed. */
    void rearranged();

    /** The guest has used plain memory outside the window of a scattered space. */
    void strayed();
  }

  /** Calls an action when the guest touches a range in one of the ways given. */
  public record Watch(long first, long last, boolean reads, boolean writes, LongConsumer action) {}

  private static final Peripheral OPEN_BUS =
      new Peripheral() {
        @Override
        public long read(long address, int cells) {
          return -1;
        }

        @Override
        public void write(long address, int cells, long value) {}
      };

  private final Memory memory;
  private final CellCodec codec;
  private final long addressMask;
  private final long cellMask;
  private final Pages pages;
  private final AddressMap map;
  private final List<Watch> watches = new ArrayList<>();
  private final List<Range> pinned = new ArrayList<>();
  private @Nullable Listener listener;
  private Window window;
  private int mapVersion;
  private int strays;

  /** The value of the store that the watches are being told of. */
  private long stored;

  private boolean expectsChanges;

  /** The window follows the guest anywhere from the one address to the other. */
  private long followFirst = -1;

  private long followLast;

  protected Space(Memory memory) {
    this.memory = memory;
    this.codec = CellCodec.of(memory);
    this.addressMask = Type.mask(memory.addressBits());
    this.cellMask = Type.mask(memory.cellBits());
    this.pages = new Pages(codec);
    this.map =
        new AddressMap(
            memory.ports()
                ? new Range(0, addressMask, -1, Kind.DEVICE, OPEN_BUS)
                : new Range(0, addressMask, -1, Kind.RAM, null));
    boolean small = memory.addressBits() < 32 && addressMask << codec.shift() < SMALL_BYTES;
    this.window = new Window(0, small && !memory.ports() ? (int) addressMask + 1 : 0, codec, small);
  }

  public Memory memory() {
    return memory;
  }

  /** Copies each segment to its load address, or refuses an image that does not fit. */
  public abstract void load(Image image);

  /** Refuses a range of cells that does not fit. */
  public abstract void requireFit(long address, long cells);

  /** The cells that a segment takes, with or without its zero fill. */
  public long cells(Segment segment, boolean filled) {
    return Math.ceilDiv(segment.size() + (filled ? segment.zeroFill() : 0), memory.cellBytes());
  }

  public CellCodec codec() {
    return codec;
  }

  public Window window() {
    return window;
  }

  /** Whether every address is in the window. */
  public boolean isFlat() {
    return window.cells > 0 && window.cells - 1 == addressMask;
  }

  public long lastAddress() {
    return addressMask;
  }

  /** Whether the guest often uses plain memory outside the window. */
  private boolean isScattered() {
    return strays >= MANY_STRAYS;
  }

  /** Where the guest often strays, the window follows it; failing that, regions must. */
  private void noteAccess(long address, int cells) {
    if (isFlat() || window.holds(address, cells)) {
      return;
    } else if (isScattered()) {
      if (listener != null) {
        listener.strayed();
      }
      return;
    } else if (++strays < MANY_STRAYS) {
      return;
    }
    Window old = window;
    boolean expected =
        Long.compareUnsigned(followFirst, address) <= 0
            && Long.compareUnsigned(address, followLast) <= 0;
    long margin = Math.max(MIN_GROWTH, old.cells / 2);
    if (expected) {
      // Each move costs all translations, so one that may be the first of many is a long one.
      long room = (MAX_WINDOW_BYTES >> codec.shift()) - old.cells - Math.abs(address - old.base);
      margin = Math.max(MIN_GROWTH, Math.min(LONG_STRIDE + old.cells, room / 2));
    }
    if (old.cells == 0
        || expected
        || Long.compareUnsigned(Math.abs(address - old.base), MAX_FOLLOWED >> codec.shift()) < 0) {
      long last = address + margin;
      focus(
          Long.compareUnsigned(address, margin) < 0 ? 0 : address - margin,
          Long.compareUnsigned(last, address) < 0 ? -1 : last);
    }
    if (window != old) {
      strays = 0;
    }
  }

  /** Lets the window grow over any part of a range that the guest uses often. */
  public void follow(long first, long last) {
    followFirst = first;
    followLast = last;
  }

  /**
   * From now on translated code looks at the marks for each read, so that it outlasts changes to
   * the map.
   */
  public void expectChanges() {
    if (!expectsChanges) {
      expectsChanges = true;
      rearrange();
    }
  }

  public void listen(Listener newListener) {
    listener = newListener;
  }

  /** Grows the window over a range, if it can be that large. Contents stay as they are. */
  public void focus(long first, long last) {
    long from = first & -Pages.CELLS;
    long to = last | Pages.CELLS - 1;
    if (window.cells > 0) {
      long end = window.base + window.cells - 1;
      from = Long.compareUnsigned(from, window.base) < 0 ? from : window.base;
      to = Long.compareUnsigned(to, end) > 0 ? to : end;
    }
    to = Long.compareUnsigned(to, addressMask) > 0 ? addressMask : to;
    if (memory.ports()
        || Long.compareUnsigned(to - from, MAX_WINDOW_BYTES >> codec.shift()) >= 0
        || to - from + 1 == window.cells) {
      return;
    }
    Window old = window;
    window = new Window(from, (int) (to - from + 1), codec, false);
    if (old.cells > 0) {
      int at = (int) (old.base - from) << codec.shift();
      System.arraycopy(old.bytes, 0, window.bytes, at, old.bytes.length);
    }
    pages.moveInto(window, codec);
    rearrange();
  }

  public void ram(long first, long last) {
    add(new Range(first, last, -1, Kind.RAM, null));
  }

  public void rom(long first, long last) {
    add(new Range(first, last, -1, Kind.ROM, null));
  }

  /** Memory that can be read, and perhaps written or run. */
  public void map(long first, long last, Permissions allowed) {
    add(
        new Range(
            first, last, -1, allowed.write() ? Kind.RAM : Kind.PROTECTED, null, allowed.execute()));
  }

  public void unmap(long first, long last) {
    add(new Range(first, last, -1, Kind.UNMAPPED, null));
  }

  protected void connect(long first, long last, long mask, Peripheral device) {
    add(
        new Range(
            first, last, (mask & addressMask) == addressMask ? -1 : mask, Kind.DEVICE, device));
  }

  /**
   * Places registers of the processor, which only a device that is put at their own cells covers.
   */
  public void pin(long first, long last, Peripheral registers) {
    var range = new Range(first, last, -1, Kind.DEVICE, registers);
    add(range);
    pinned.add(range);
  }

  private void add(Range range) {
    if (Long.compareUnsigned(range.first(), range.last()) > 0
        || Long.compareUnsigned(range.last(), addressMask) > 0) {
      throw new IllegalArgumentException(
          "%#x to %#x is no range of %s".formatted(range.first(), range.last(), memory.name()));
    }
    if (window.guardsReads()
        && window.markShift != 0
        && watches.isEmpty()
        && range.kind() != Kind.DEVICE
        && !window.mayHoldCode(range.first(), range.last())
        && !pages.holdCode(range.first(), range.last())) {
      map.add(range);
      mapVersion++;
      remark(range.first(), range.last());
      return;
    }
    // More RAM leaves translated code valid, since that looks at the marks as it runs.
    boolean onlyOpens =
        range.kind() == Kind.RAM
            && watches.isEmpty()
            && (!window.marksReads()
                || !window.overlaps(range.first(), range.last())
                || window.extend(range.first(), range.last()));
    map.add(range);
    if ((range.kind() != Kind.DEVICE || range.covers(0, addressMask))
        && pinned.stream().anyMatch(it -> it.overlaps(range.first(), range.last()))) {
      pinned.forEach(map::add);
      rearrange();
      return;
    }
    // Outside the window it asks the map, but it leaves out dummy reads that no device can see.
    boolean onlyPages =
        range.kind() != Kind.DEVICE
            && !window.overlaps(range.first(), range.last())
            && !pages.holdCode(range.first(), range.last());
    if (onlyPages) {
      mapVersion++;
    } else if (onlyOpens) {
      mapVersion++;
      reopen(range.first(), range.last());
    } else {
      rearrange();
    }
  }

  /** Makes the marks of a range anew, with those that its neighbours share. */
  private void remark(long first, long last) {
    if (window.overlaps(first, last)) {
      long from =
          window.holds(first, 1) ? Math.max(0, first - window.base - 2 * Window.GRANULE) : 0;
      long to =
          window.holds(last, 1 + 2 * Window.GRANULE)
              ? last - window.base + 2 * Window.GRANULE
              : window.cells - 1;
      window.unmark(first, last, Window.SLOW_READ | Window.SLOW_WRITE);
      map.mark(window, window.base + from, window.base + to);
    }
  }

  /** Clears the marks of new RAM, but keeps those that its neighbours need. */
  private void reopen(long first, long last) {
    window.unmark(first, last, Window.SLOW_READ | Window.SLOW_WRITE);
    int margin = window.markShift == 0 ? 0 : 4 << window.markShift;
    for (int distance = 1; distance <= margin; distance++) {
      for (long address : new long[] {first - distance, last + distance}) {
        if (window.holds(address, 1) && map.at(address).kind() != Kind.RAM) {
          window.mark(address, address, map.at(address).kind().marks);
        }
      }
    }
  }

  public void watch(Watch watch) {
    watches.add(watch);
    rearrange();
  }

  public void unwatch(Watch watch) {
    watches.remove(watch);
    rearrange();
  }

  private void rearrange() {
    mapVersion++;
    window.unmarkAll(Window.SLOW_READ | Window.SLOW_WRITE);
    map.mark(window, window.base, window.base + window.cells - 1);
    window.setRuns(watches.isEmpty() && !expectsChanges ? map.runsIn(window) : List.of());
    for (Watch watch : watches) {
      window.mark(
          watch.first, watch.last, Window.SLOW_WRITE | (watch.reads ? Window.SLOW_READ : 0));
    }
    if (listener != null) {
      listener.rearranged();
    }
  }

  /** Asks to be told of changes to a cell. */
  public void markCode(long address) {
    if (window.holds(address, 1)) {
      window.mark(address, address, Window.CODE);
    } else {
      pages.markCode(address);
    }
  }

  /** Takes back {@link #markCode}, where cells have marks of their own. */
  public void unmarkCode(long address) {
    if (window.markShift == 0) {
      window.unmark(address, address, Window.CODE);
    }
  }

  /** Whether the guest can read a whole range, or write it, with no device and no fault. */
  public boolean allows(long address, long cells, boolean write) {
    long last = address + cells - 1;
    return cells == 0
        || (cells > 0 && cells <= Window.GRANULE && window.isPlain(address, (int) cells))
        || (Long.compareUnsigned(last, address) >= 0
            && Long.compareUnsigned(last, addressMask) <= 0
            && (map.marksWithin(address, last) & (write ? Window.SLOW_WRITE : Window.SLOW_READ))
                == 0);
  }

  /** Whether a cell is RAM or ROM. */
  public boolean isStorage(long address) {
    return (map.at(address).kind().marks & Window.SLOW_READ) == 0;
  }

  /** Whether a device answers for a cell, and no watch looks on. */
  public boolean isOnlyFor(Peripheral device, long address) {
    return watches.isEmpty() && map.at(address).device() == device;
  }

  public boolean isExecutable(long address) {
    return map.at(address).executable();
  }

  public boolean isMapped(long address) {
    return map.at(address).kind() != Kind.UNMAPPED;
  }

  /** Whether an access of the guest is known to touch only storage, so that no one else sees it. */
  public boolean isQuiet(long address, int cells, boolean write) {
    if (window.holds(address, cells)) {
      int marks = window.marksAt((int) (address - window.base), cells);
      return (write ? marks : marks & Window.SLOW_READ) == 0;
    }
    Pages.Page page = pages.find(address);
    if (page == null || Pages.offset(address) > Pages.CELLS - cells) {
      return false;
    }
    if (page.mapVersion != mapVersion) {
      long first = address & -Pages.CELLS;
      int marks = watches.isEmpty() ? map.marksWithin(first, first | Pages.CELLS - 1) : -1;
      page.readable = (marks & Window.SLOW_READ) == 0;
      page.writable = marks == 0;
      page.mapVersion = mapVersion;
    }
    return write ? page.writable && !page.holdsCode : page.readable;
  }

  /** A read by the guest. */
  public long load(long address, int cells) {
    Window near = window;
    int offset = (int) (address - near.base);
    if (near.holds(address, cells)
        && (!near.marksReads() || (near.marksAt(offset, cells) & Window.SLOW_READ) == 0)
        && codec.isWhole(cells)) {
      return codec.get(near.bytes, offset, cells);
    }
    return loadSlowly(address, cells);
  }

  /** A read by the guest whose value is not used. Only devices and watches can tell. */
  public void touch(long address, int cells) {
    Window near = window;
    if (!near.holds(address, 1)
        || cells > 1
        || (near.marks[(int) (address - near.base) >>> near.markShift] & Window.SLOW_READ) != 0) {
      touchSlowly(address, cells);
    }
  }

  private void touchSlowly(long address, int cells) {
    for (int at = 0; at < cells; at++) {
      if (!isMapped(address + at & addressMask)) {
        return;
      }
    }
    load(address, cells);
  }

  /** Whether no device or watch sees a read of any cell in a range. */
  public boolean isUnseen(long first, long last) {
    return watches.isEmpty() && (map.marksWithin(first, last) & Window.SLOW_READ) == 0;
  }

  private long loadSlowly(long address, int cells) {
    if (isQuiet(address, cells, false)) {
      noteAccess(address, cells);
      return read(address, cells);
    }
    Peripheral device = check(address, cells, false);
    if (device != null) {
      return device.read(address, cells) & Type.mask(cells * codec.bits());
    }
    long value = 0;
    for (int at = 0; at < cells; at++) {
      long cell = address + at & addressMask;
      Peripheral own = map.at(cell).device();
      value |=
          (own == null ? read(cell, 1) : own.read(cell, 1) & cellMask) << codec.shiftOf(at, cells);
    }
    return value;
  }

  /** A write by the guest. A fault leaves every cell as it was. */
  public void store(long address, int cells, long value) {
    Window near = window;
    int offset = (int) (address - near.base);
    if (near.holds(address, cells) && near.marksAt(offset, cells) == 0 && codec.isWhole(cells)) {
      codec.put(near.bytes, offset, cells, value);
    } else {
      storeSlowly(address, cells, value);
    }
  }

  /** Tells an action of each value that the guest stores in a range, which stays what it is. */
  public void snoop(long first, long last, LongConsumer action) {
    watch(new Watch(first, last, false, true, _ -> action.accept(stored)));
  }

  private void storeSlowly(long address, int cells, long value) {
    stored = value;
    if (isQuiet(address, cells, true)) {
      noteAccess(address, cells);
      write(address, cells, value);
      return;
    }
    Peripheral device = check(address, cells, true);
    if (device != null) {
      device.write(address, cells, value);
      return;
    }
    for (int at = 0; at < cells; at++) {
      long cell = address + at & addressMask;
      long part = value >>> codec.shiftOf(at, cells) & cellMask;
      Range range = map.at(cell);
      if (range.device() != null) {
        range.device().write(cell, 1, part);
      } else if (range.kind() == Kind.RAM) {
        write(cell, 1, part);
      }
    }
  }

  /** Raises any fault and tells the watches. Gives the device, if one takes the whole access. */
  private @Nullable Peripheral check(long address, int cells, boolean write) {
    Range first = map.at(address);
    Range last = map.at(address + cells - 1 & addressMask);
    boolean isRegister = first.first() == first.last() && last.device() == null;
    Peripheral device = isRegister || first.equals(last) ? first.device() : null;
    for (int at = 0; device == null && at < cells; at++) {
      Kind kind = map.at(address + at & addressMask).kind();
      if (kind == Kind.UNMAPPED || (write && kind == Kind.PROTECTED)) {
        throw Fault.of(
            write ? Fault.Access.STORE : Fault.Access.LOAD,
            memory,
            address + at & addressMask,
            kind == Kind.UNMAPPED ? "not mapped" : "not writable");
      }
    }
    for (Watch watch : watches) {
      if ((write ? watch.writes : watch.reads)
          && Long.compareUnsigned(address, watch.last) <= 0
          && Long.compareUnsigned(address + cells - 1, watch.first) >= 0) {
        watch.action.accept(watch.first);
      }
    }
    return device;
  }

  public long read(long address, int cells) {
    long start = address & addressMask;
    if (codec.isWhole(cells)) {
      if (window.holds(start, cells)) {
        return codec.get(window.bytes, (int) (start - window.base), cells);
      }
      Pages.Page page = pages.find(start);
      if (page != null && Pages.offset(start) <= Pages.CELLS - cells) {
        return codec.get(page.bytes, Pages.offset(start), cells);
      }
    }
    long value = 0;
    for (int at = 0; cells > 1 && at < cells; at++) {
      value |= read(start + at, 1) << codec.shiftOf(at, cells);
    }
    return value;
  }

  public void write(long address, int cells, long value) {
    Pages.Page page = cells > 1 && codec.isWhole(cells) ? pages.find(address) : null;
    if (page != null && !page.holdsCode && Pages.offset(address) <= Pages.CELLS - cells) {
      codec.put(page.bytes, Pages.offset(address), cells, value);
      return;
    }
    for (int at = 0; at < cells; at++) {
      writeCell(address + at & addressMask, value >>> codec.shiftOf(at, cells) & cellMask);
    }
  }

  private void writeCell(long address, long value) {
    byte[] bytes;
    int offset;
    boolean code;
    if (window.holds(address, 1)) {
      bytes = window.bytes;
      offset = (int) (address - window.base);
      code = (window.marksAt(offset, 1) & Window.CODE) != 0;
    } else {
      Pages.Page page = pages.obtain(address);
      bytes = page.bytes;
      offset = Pages.offset(address);
      code = page.holdsCode;
    }
    boolean changesCode = code && codec.get(bytes, offset, 1) != value;
    codec.put(bytes, offset, 1, value);
    if (changesCode && listener != null) {
      listener.codeWritten(address);
    }
  }

  public byte[] readBytes(long address, int cells) {
    if (memory.cellBits() == 8 && window.holds(address, cells)) {
      int offset = (int) (address - window.base);
      return Arrays.copyOfRange(window.bytes, offset, offset + cells);
    }
    var layout = new Cells(memory.cellBits(), memory.order());
    byte[] bytes = new byte[cells * layout.bytes()];
    for (int at = 0; at < cells; at++) {
      layout.put(bytes, at * layout.bytes(), read(address + at, 1));
    }
    return bytes;
  }

  public void writeBytes(long address, byte[] bytes) {
    if (memory.cellBits() == 8 && window.holdsNoCode(address, bytes.length)) {
      System.arraycopy(bytes, 0, window.bytes, (int) (address - window.base), bytes.length);
      return;
    }
    var layout = new Cells(memory.cellBits(), memory.order());
    for (int at = 0; at < bytes.length / layout.bytes(); at++) {
      write(address + at, 1, layout.get(bytes, at * layout.bytes()));
    }
  }

  /** Clears cells, at no cost for pages that were never written. */
  public void zero(long address, long cells) {
    for (long done = 0; done < cells; ) {
      long start = address + done;
      int count = (int) Math.min(cells - done, Pages.CELLS - Pages.offset(start));
      Pages.Page page = pages.find(start);
      if (page != null && !page.holdsCode) {
        int first = Pages.offset(start) << codec.shift();
        Arrays.fill(page.bytes, first, first + (count << codec.shift()), (byte) 0);
      } else if (page != null || window.holds(start, 1)) {
        writeBytes(start, new byte[count * memory.cellBytes()]);
      }
      done += count;
    }
  }
}
