package dev.opwright.emulator.hosts;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Permissions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which pages of a process are in use, and the system calls that change that. */
final class Mappings {
  private static final long PAGE = ProcessMemory.PAGE;
  private static final long PROT_READ = 1;
  private static final long PROT_WRITE = 2;
  private static final long PROT_EXEC = 4;
  private static final long PROT_ALL = 7;

  /** For a stack, which here has all its pages from the start. */
  private static final long PROT_GROWSDOWN = 0x100_0000;

  private static final long MAP_SHARED = 1;
  private static final long MAP_TYPE = 3;
  private static final long MAP_FIXED = 0x10;
  private static final long MAP_ANONYMOUS = 0x20;
  private static final long MAP_FIXED_NOREPLACE = 0x10_0000;

  /** MAP_DENYWRITE, MAP_NORESERVE, MAP_POPULATE and MAP_STACK, which are only advice. */
  private static final long MAP_ADVICE = 0x800 | 0x4000 | 0x8000 | 0x20000;

  private static final long MREMAP_MAYMOVE = 1;
  private static final long MREMAP_FIXED = 2;
  private static final int MADV_DONTNEED = 4;

  /** The kinds of advice from 0 up, less those that change what a program sees. */
  private static final long PLAIN_ADVICE = 0b111_1111_1111_1101_0000_1111;

  private static final int COPY_STEP = 1 << 20;

  /** What is in an area's pages. */
  private enum Kind {
    PRIVATE,
    /** With one process, only {@code madvise} tells it from private memory. */
    SHARED,
    /** Bytes of a file, which cannot be had again. */
    COPY
  }

  /** Pages that are alike. A shared file has its first byte at {@code origin}. */
  private record Area(
      long end, long protection, Kind kind, @Nullable SharedFile file, long origin) {
    Area with(long newEnd, long newProtection, long moved) {
      return new Area(newEnd, newProtection, kind, file, origin + moved);
    }
  }

  private final ProcessMemory process;
  private final Space space;
  private final TreeMap<Long, Area> areas = new TreeMap<>(Long::compareUnsigned);
  private boolean hasSharedFiles;

  Mappings(ProcessMemory process, Space space) {
    this.process = process;
    this.space = space;
  }

  private static boolean below(long a, long b) {
    return Long.compareUnsigned(a, b) < 0;
  }

  /** Notes pages that the loader has mapped, or with {@code loaded} false the stack or the heap. */
  void note(long first, long end, Permissions allowed, boolean loaded) {
    long protection =
        PROT_READ | (allowed.write() ? PROT_WRITE : 0) | (allowed.execute() ? PROT_EXEC : 0);
    put(first, new Area(end, protection, loaded ? Kind.COPY : Kind.PRIVATE, null, 0));
  }

  private void put(long first, Area area) {
    within(first, area.end).clear();
    areas.put(first, area);
  }

  /** The areas of a range, once those that cross its ends have been split there. */
  private SortedMap<Long, Area> within(long first, long end) {
    for (long edge : new long[] {first, end}) {
      Map.Entry<Long, Area> before = areas.lowerEntry(edge);
      if (before != null && below(edge, before.getValue().end)) {
        Area area = before.getValue();
        areas.put(edge, area);
        areas.put(before.getKey(), area.with(edge, area.protection, 0));
      }
    }
    return areas.subMap(first, end);
  }

  boolean hasSharedFiles() {
    return hasSharedFiles;
  }

  boolean isFree(long first, long end) {
    Map.Entry<Long, Area> last = areas.lowerEntry(end);
    return last == null || !below(first, last.getValue().end);
  }

  boolean covers(long first, long length) {
    return allows(first, length, 0);
  }

  /** Whether a range that is not all plain memory can be read or written through shared files. */
  boolean sharedFileAllows(long first, long length, boolean write) {
    return hasSharedFiles && allows(first, length, write ? PROT_WRITE : PROT_READ);
  }

  private boolean allows(long first, long length, long protection) {
    for (long at = first; below(at - first, length); ) {
      Map.Entry<Long, Area> entry = areas.floorEntry(at);
      if (entry == null
          || !below(at, entry.getValue().end)
          || (entry.getValue().protection & protection) != protection) {
        return false;
      }
      at = entry.getValue().end;
    }
    return true;
  }

  /** The highest free pages between two addresses; 0 if there are too few. */
  long highestFree(long floor, long top, long size) {
    long end = top;
    for (Map.Entry<Long, Area> entry : areas.headMap(top, false).descendingMap().entrySet()) {
      if (below(entry.getValue().end, end) && end - entry.getValue().end >= size) {
        break;
      }
      end = entry.getKey();
    }
    return below(floor, end) && end - floor >= size ? end - size : 0;
  }

  /** The lowest free pages between two addresses; 0 if there are too few. */
  long lowestFree(long floor, long top, long size) {
    long first = floor;
    while (below(first, top) && top - first >= size) {
      if (isFree(first, first + size)) {
        return first;
      }
      first = Objects.requireNonNull(areas.lowerEntry(first + size)).getValue().end;
    }
    return 0;
  }

  private void install(long first, Area area) {

    put(first, area);
    boolean writes = (area.protection & PROT_WRITE) != 0;
    if (area.protection == 0) {
      space.unmap(first, area.end - 1);
    } else if (area.file != null) {
      ((AddressSpace) space).attach(first, area.end - 1, area.file.at(area.origin, writes));
    } else {
      space.map(
          first, area.end - 1, new Permissions(true, writes, (area.protection & PROT_EXEC) != 0));
    }
  }

  /** The size in whole pages of a range that a process may use. */
  private long size(long address, long length, int otherwise) throws Errno {
    Errno.require(address % PAGE == 0, Errno.INVALID);
    long last = space.lastAddress() - PAGE;
    Errno.require(
        length >= 0 && below(address, last) && !below(last + 1 - address, length), otherwise);
    return ProcessMemory.pageUp(length);
  }

  long map(SystemCall call, Descriptors files) throws IOException, Errno {
    long protection = call.bits(2);
    long flags = call.bits(3);
    Unsupported.requireKnown(
        flags, MAP_TYPE | MAP_FIXED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_ADVICE, "mmap");
    boolean fixed = (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0;
    boolean shared = (flags & MAP_SHARED) != 0;
    boolean anonymous = (flags & MAP_ANONYMOUS) != 0;
    Errno.require(
        call.unsigned(1) != 0 && (flags & MAP_TYPE) != 0 && (protection & ~PROT_ALL) == 0,
        Errno.INVALID);
    Errno.require(!anonymous || (flags & MAP_TYPE) != MAP_TYPE, Errno.INVALID);
    OpenFile.File file =
        anonymous ? null : mappable(files.get(call.integer(4)), shared, protection);
    long offset = anonymous ? 0 : call.isWide() ? call.unsigned(5) : call.unsigned(5) * PAGE;
    Errno.require(offset % PAGE == 0 && offset >= 0, Errno.INVALID);
    long size = size(fixed ? call.unsigned(0) : 0, call.unsigned(1), Errno.NO_MEMORY);
    Errno.require(process.isLarge() && size <= ProcessMemory.MAX_HEAP, Errno.NO_MEMORY);
    long first = fixed ? call.unsigned(0) : process.allocate(size);
    Errno.require((flags & MAP_FIXED_NOREPLACE) == 0 || isFree(first, first + size), Errno.EXISTS);
    clear(first, first + size);
    // What is in the sysroot never changes, so a copy is as good.
    if (file != null && shared && !file.inSysroot) {
      hasSharedFiles = true;
      install(
          first,
          new Area(
              first + size,
              protection,
              Kind.SHARED,
              new SharedFile(files, file, space.memory()),
              first - offset));
      return first;
    }
    install(
        first,
        new Area(
            first + size,
            protection,
            file != null ? Kind.COPY : shared ? Kind.SHARED : Kind.PRIVATE,
            null,
            0));
    for (long done = 0; file != null && done < size; ) {
      ByteBuffer part = ByteBuffer.allocate((int) Math.min(size - done, COPY_STEP));
      int count = file.channel.read(part, offset + done);
      if (count < 0) {
        break;
      }
      space.writeBytes(first + done, Arrays.copyOf(part.array(), count));
      done += count;
    }
    return first;
  }

  private OpenFile.File mappable(OpenFile open, boolean shared, long protection) throws Errno {
    Errno.require(open.allows(true), Errno.ACCESS);
    if (open instanceof OpenFile.Special || space.memory().cellBits() != Byte.SIZE) {
      throw Unsupported.feature("`mmap` of a device, or into cells that are not bytes", null);
    } else if (!(open instanceof OpenFile.File file)) {
      throw new Errno(Errno.NO_DEVICE);
    } else {
      Errno.require(!shared || (protection & PROT_WRITE) == 0 || file.allows(false), Errno.ACCESS);
      return file;
    }
  }

  /** Free pages are always zero. */
  private void clear(long first, long end) {
    SortedMap<Long, Area> old = within(first, end);
    old.forEach((start, area) -> space.zero(start, area.end - start));
    old.clear();
  }

  void release(long address, long length) throws Errno {
    Errno.require(length != 0, Errno.INVALID);
    long end = address + size(address, length, Errno.INVALID);
    if (!process.isLarge()) {
      throw Unsupported.feature("`munmap` in a small memory", null);
    } else if (!isFree(address, end)) {

      clear(address, end);
      space.unmap(address, end - 1);
    }
  }

  private SortedMap<Long, Area> mapped(long address, long length) throws Errno {
    long size = size(address, length, Errno.NO_MEMORY);
    Errno.require(covers(address, size), Errno.NO_MEMORY);
    return within(address, address + size);
  }

  void protect(long address, long length, long protection) throws Errno {
    Errno.require((protection & ~(PROT_ALL | PROT_GROWSDOWN)) == 0, Errno.INVALID);
    long first =
        (protection & PROT_GROWSDOWN) == 0 ? address : process.stackTop() - ProcessMemory.STACK;
    for (var entry : new TreeMap<>(mapped(first, address - first + length)).entrySet()) {
      Area area = entry.getValue();
      Errno.require(
          area.file == null || area.file.isWritable() || (protection & PROT_WRITE) == 0,
          Errno.ACCESS);
      if (area.protection != (protection & PROT_ALL)) {
        install(entry.getKey(), area.with(area.end, protection & PROT_ALL, 0));
      }
    }
  }

  void advise(long address, long length, int advice) throws Errno {
    for (var entry : mapped(address, length).entrySet()) {
      Area area = entry.getValue();
      if (advice == MADV_DONTNEED
          ? area.kind == Kind.COPY
          : advice < 0 || advice >= Long.SIZE || (PLAIN_ADVICE >>> advice & 1) == 0) {
        throw Unsupported.feature("the advice " + advice + " of `madvise` for these pages", null);
      } else if (advice == MADV_DONTNEED && area.kind == Kind.PRIVATE) {
        space.zero(entry.getKey(), area.end - entry.getKey());
      }
    }
  }

  void synchronize(long address, long length) throws Errno {
    for (Area area : mapped(address, length).values()) {
      if (area.file != null) {
        area.file.force();
      }
    }
  }

  long remap(SystemCall call) throws Errno {
    long old = call.unsigned(0);
    long flags = call.bits(3);
    long oldSize = size(old, call.unsigned(1), Errno.INVALID);
    long size = size(0, call.unsigned(2), Errno.NO_MEMORY);
    boolean fixed = flags == (MREMAP_MAYMOVE | MREMAP_FIXED);
    Unsupported.requireKnown(flags, MREMAP_MAYMOVE | MREMAP_FIXED, "mremap");
    Errno.require(oldSize != 0 && size != 0 && flags != MREMAP_FIXED, Errno.INVALID);
    Errno.require(covers(old, oldSize), Errno.FAULT);
    if (size <= oldSize && !fixed) {
      if (size < oldSize) {
        release(old + size, oldSize - size);
      }
      return old;
    }
    Area area = within(old, old + oldSize).firstEntry().getValue();
    Errno.require(
        within(old, old + oldSize).values().stream()
            .allMatch(it -> it.with(area.end, it.protection, 0).equals(area)),
        Errno.FAULT);
    Errno.require(size <= ProcessMemory.MAX_HEAP, Errno.NO_MEMORY);
    if (area.kind == Kind.COPY && size > oldSize) {
      throw Unsupported.feature("growing a private mapping of a file", null);
    } else if (!fixed && isFree(old + oldSize, old + size) && process.mayExtend(old, size)) {
      install(old + oldSize, area.with(old + size, area.protection, 0));
      return old;
    }
    Errno.require(flags != 0, Errno.NO_MEMORY);
    long first = fixed ? call.unsigned(4) : process.allocate(size);
    size(first, size, Errno.INVALID);
    Errno.require(!below(first, old + oldSize) || !below(old, first + size), Errno.INVALID);
    clear(first, first + size);
    install(first, area.with(first + size, area.protection, area.file == null ? 0 : first - old));
    long kept = area.file == null ? Math.min(size, oldSize) : 0;
    for (long done = 0; done < kept; done += COPY_STEP) {
      space.writeBytes(
          first + done, space.readBytes(old + done, (int) Math.min(kept - done, COPY_STEP)));
    }
    release(old, oldSize);
    return first;
  }
}
