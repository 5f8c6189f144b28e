package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Permissions;
import dev.opwright.images.Segment;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The address space of a Linux process. In a large memory the program, its stack and its heap lie
 * together, so that one window holds them, and all else is unmapped. A small memory is RAM
 * throughout, with the stack at its top.
 */
final class ProcessMemory {
  private static final long PAGE = 4096;
  private static final long STACK = 8 << 20;
  private static final long GUARD = 64 << 10;
  private static final long FIRST_HEAP = 8 << 20;
  private static final long MAX_HEAP = 768 << 20;
  private static final long MAX_GAP = 64 << 20;
  private static final long LARGE = 1L << 28;

  private static final long PROT_WRITE = 2;
  private static final long PROT_EXEC = 4;
  private static final long PROT_ALL = 7;
  private static final long MAP_TYPE = 3;
  private static final long MAP_FIXED = 0x10;
  private static final long MAP_ANONYMOUS = 0x20;

  /** MAP_DENYWRITE, MAP_NORESERVE, MAP_POPULATE and MAP_STACK, which are only advice. */
  private static final long MAP_ADVICE = 0x800 | 0x4000 | 0x8000 | 0x20000;

  final Space space;
  private final boolean large;
  private long stackTop;
  private long heapStart;
  private long heapLimit;
  private long heapEnd;

  /** The heap is RAM up to here, and the window reaches up to there. */
  private long mappedEnd;

  private long windowEnd;

  /** Mappings lie from the heap's limit up to here. */
  private long mappingsEnd;

  /** Their pages that were given back, counted from the heap's start. */
  private final BitSet released = new BitSet();

  ProcessMemory(Machine machine, HostFacts facts, Image program, @Nullable Image data) {
    space = facts.data();
    large = Long.compareUnsigned(space.lastAddress(), LARGE) >= 0;
    var code = (Space) machine.memory();
    List<Segment> placed =
        program.segments().stream().map(it -> it.loadedAt(it.address())).toList();
    for (Segment segment : placed) {
      code.requireFit(segment.address(), code.cells(segment, true));
    }
    List<Segment> segments =
        (space == code ? placed : data == null ? List.<Segment>of() : data.segments())
            .stream()
                .filter(it -> it.size() + it.zeroFill() > 0)
                .sorted(Comparator.comparing(Segment::address, Long::compareUnsigned))
                .toList();
    long end =
        segments.stream().map(this::end).max(Long::compareUnsigned).orElse(large ? GUARD : 0);
    if (large) {
      layOut(segments, pageUp(end), program.elf().filter(ElfTarget::executableStack).isPresent());
    } else {
      stackTop = space.lastAddress() + 1;
      heapStart = end + 7 & -8;
      heapLimit = stackTop - stackTop / 8;
    }
    heapEnd = heapStart;
    machine.reset();
    machine.load(
        Image.of(program.cells(), placed)
            .withSymbols(program.symbols())
            .withNotes(program.notes())
            .withEntry(program.start()));
  }

  private long end(Segment segment) {
    return segment.address() + space.cells(segment, true);
  }

  private static long pageUp(long address) {
    return address + PAGE - 1 & -PAGE;
  }

  private void layOut(List<Segment> segments, long end, boolean executableStack) {
    // The window takes in the last segment and those that are near it.
    long first = end;
    for (Segment segment : segments.reversed()) {
      first = first - end(segment) < MAX_GAP ? segment.address() & -PAGE : first;
    }
    long lowest = segments.isEmpty() ? first : segments.getFirst().address() & -PAGE;
    boolean roomBelow = Long.compareUnsigned(first == lowest ? first : MAX_GAP, 2 * STACK) >= 0;
    stackTop = roomBelow ? first - PAGE : end + GUARD + STACK;
    heapStart = roomBelow ? end : stackTop;
    long room = space.lastAddress() - PAGE - heapStart;
    if (end == 0 || Long.compareUnsigned(heapStart, space.lastAddress() - PAGE) > 0) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program leaves no room for a stack and a heap", "link it at a lower address");
    }
    heapLimit = heapStart + (Long.compareUnsigned(room, MAX_HEAP) < 0 ? pageUp(room) : MAX_HEAP);
    mappingsEnd = heapLimit;
    mappedEnd = heapStart;
    windowEnd = heapStart;
    first = roomBelow ? stackTop - STACK : first;
    space.unmap(0, space.lastAddress());
    var edges = new HashMap<Long, Permissions>();
    for (Segment segment : segments) {
      long start = segment.address() & -PAGE;
      long stop = pageUp(end(segment));
      space.map(start, stop - 1, segment.permissions());
      edges.merge(start, segment.permissions(), Permissions::union);
      edges.merge(stop - PAGE, segment.permissions(), Permissions::union);
    }
    // A page that segments share has the permissions of them all.
    edges.forEach((page, allowed) -> space.map(page, page + PAGE - 1, allowed));
    space.map(stackTop - STACK, stackTop - 1, executableStack ? Permissions.ALL : Permissions.DATA);
    space.focus(first, windowEnd - 1);
  }

  boolean isLarge() {
    return large;
  }

  long stackTop() {
    return stackTop;
  }

  /** Moves the end of the heap if it can go there, and gives where it is. */
  long brk(long wanted) {
    if (Long.compareUnsigned(wanted - heapStart, heapLimit - heapStart) > 0) {
      return heapEnd;
    }
    if (large && wanted - mappedEnd > 0) {
      if (wanted - windowEnd > 0) {
        // Each move of the window costs a copy and all translations, so it moves in long strides.
        long size = Math.max(FIRST_HEAP, pageUp(4 * (wanted - heapStart)));
        long grown = heapStart + Math.min(size, heapLimit - heapStart);
        space.focus(windowEnd, grown - 1);
        windowEnd = grown;
      }
      mappedEnd = pageUp(wanted);
      space.map(heapStart, mappedEnd - 1, Permissions.DATA);
    }
    if (wanted - heapEnd < 0) {
      space.zero(wanted, heapEnd - wanted);
    }
    heapEnd = wanted;
    return heapEnd;
  }

  /** Fresh memory for {@code mmap}. With one process, a shared mapping is like a private one. */
  long map(long address, long length, long protection, long flags) throws Errno {
    Unsupported.requireKnown(flags, MAP_TYPE | MAP_FIXED | MAP_ANONYMOUS | MAP_ADVICE, "mmap");
    boolean fixed = (flags & MAP_FIXED) != 0;
    long size = pageUp(length);
    if (length == 0
        || (flags & MAP_TYPE) == 0
        || (flags & MAP_TYPE) == MAP_TYPE
        || (protection & ~PROT_ALL) != 0
        || (fixed && address % PAGE != 0)) {
      throw new Errno(Errno.INVALID);
    } else if ((flags & MAP_ANONYMOUS) == 0) {
      throw Unsupported.feature("`mmap` of a file", "read the file instead");
    } else if (!large || size <= 0 || size > MAX_HEAP) {
      throw new Errno(Errno.NO_MEMORY);
    } else if (fixed && !(isMapping(address) && isMapping(address + size - 1))) {
      throw Unsupported.feature("`mmap` with MAP_FIXED outside the earlier mappings", null);
    }
    long first = fixed ? address : allocate(size);
    if (fixed) {
      space.zero(first, size);
      released.clear(pageOf(first), pageOf(first + size));
    }
    if (protection != 0) {
      space.map(
          first,
          first + size - 1,
          new Permissions(true, (protection & PROT_WRITE) != 0, (protection & PROT_EXEC) != 0));
    } else {
      space.unmap(first, first + size - 1);
    }
    return first;
  }

  private boolean isMapping(long address) {
    return large && Long.compareUnsigned(address - heapLimit, mappingsEnd - heapLimit) < 0;
  }

  /** Finds free pages, from the top of the heap's range down. */
  private long allocate(long size) throws Errno {
    int pages = (int) (size / PAGE);
    for (int at = released.nextSetBit(0); at >= 0; ) {
      int end = released.nextClearBit(at);
      if (end - at >= pages) {
        released.clear(at, at + pages);
        return heapStart + at * PAGE;
      }
      at = released.nextSetBit(end);
    }
    // Released pages at the limit make up the upper part, so that a growing block finds room.
    int lowest = pageOf(heapLimit);
    int reused = released.nextClearBit(lowest) - lowest;
    long more = size - reused * PAGE;
    if (more > heapLimit - mappedEnd) {
      throw new Errno(Errno.NO_MEMORY);
    }
    released.clear(lowest, lowest + reused);
    heapLimit -= more;

    return heapLimit;
  }

  /** Unmaps pages, and zeroes them for later use. */
  void release(long address, long length) throws Errno {
    if (address % PAGE != 0 || length <= 0) {
      throw new Errno(Errno.INVALID);
    } else if (!isMapping(address)) {
      if (space.isMapped(address) || isMapping(address + length - 1)) {
        throw Unsupported.feature("`munmap` of memory that `mmap` did not give", null);
      }
      return;
    }
    long size = pageUp(Math.min(length, mappingsEnd - address));
    space.zero(address, size);
    space.unmap(address, address + size - 1);
    released.set(pageOf(address), pageOf(address + size));
  }

  private int pageOf(long address) {
    return (int) ((address - heapStart) / PAGE);
  }

  void require(long address, long cells, boolean write) throws Errno {
    if (cells < 0 || !space.allows(address, cells, write)) {
      throw new Errno(Errno.FAULT);
    }
  }

  /** One byte from each cell. */
  byte[] read(long address, int count) throws Errno {
    require(address, count, false);
    if (space.memory().cellBytes() == 1) {
      return space.readBytes(address, count);
    }
    byte[] bytes = new byte[count];
    for (int at = 0; at < count; at++) {
      bytes[at] = (byte) space.read(address + at, 1);
    }
    return bytes;
  }

  /** One byte to each cell. */
  void write(long address, byte[] bytes) {
    if (space.memory().cellBytes() == 1) {
      space.writeBytes(address, bytes);
      return;
    }
    for (int at = 0; at < bytes.length; at++) {
      space.write(address + at, 1, bytes[at] & 0xFF);
    }
  }
}
