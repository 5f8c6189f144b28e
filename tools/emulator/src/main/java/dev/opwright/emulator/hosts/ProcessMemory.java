package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Permissions;
import dev.opwright.images.Segment;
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
  static final long PAGE = 4096;
  static final long STACK = 8 << 20;
  private static final long GUARD = 64 << 10;
  private static final long FIRST_HEAP = 8 << 20;
  static final long MAX_HEAP = 768 << 20;
  private static final long MAX_GAP = 64 << 20;
  private static final long LARGE = 1L << 28;

  /** Where there is no room below the stack, mappings start this far above the heap's start. */
  private static final long NEAR_HEAP = 128 << 20;

  final Space space;
  final Mappings mappings;
  private final Machine machine;
  private final boolean large;
  private long stackTop;
  private long heapStart;
  private long heapLimit;
  private long heapEnd;

  /** The heap is RAM up to here, and the window reaches up to there. */
  private long mappedEnd;

  private long windowEnd;

  private long loaderBase;

  ProcessMemory(Machine machine, HostFacts facts, ProcessImage image, @Nullable Image data) {
    Image program = image.program();
    this.machine = machine;
    space = facts.data();
    mappings = new Mappings(this, space);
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
    if (image.loader() instanceof Image loader) {
      start(loader);
    }
  }

  /** Maps the dynamic loader where its libraries will follow, and starts there. */
  private void start(Image loader) {
    long size = pageUp(loader.segments().stream().mapToLong(this::end).max().orElse(0));
    try {
      loaderBase = allocate(size);
    } catch (Errno _) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "there is no room for the dynamic loader", "link the program with -static");
    }
    if (mapsBelowStack()) {
      // Such a program is large, so translating it anew for a wider window would be costly.
      windowEnd = heapStart + 4 * FIRST_HEAP;
      space.focus(loaderBase - 2 * FIRST_HEAP, windowEnd - 1);
    }
    Image placed = ProcessImage.moved(loader, loaderBase).withSymbols(List.of());
    mapSegments(placed.segments());
    machine.load(placed);
  }

  long loaderBase() {
    return loaderBase;
  }

  private long end(Segment segment) {
    return segment.address() + space.cells(segment, true);
  }

  static long pageUp(long address) {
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

    mappedEnd = heapStart;
    windowEnd = heapStart;
    first = roomBelow ? stackTop - STACK : first;
    space.unmap(0, space.lastAddress());
    mapSegments(segments);
    map(stackTop - STACK, stackTop, executableStack ? Permissions.ALL : Permissions.DATA, false);
    space.focus(first, windowEnd - 1);
    space.follow(mapsBelowStack() ? stackTop - STACK - GUARD - MAX_HEAP : first, heapLimit - 1);
  }

  private void mapSegments(List<Segment> segments) {
    var edges = new HashMap<Long, Permissions>();
    for (Segment segment : segments) {
      long start = segment.address() & -PAGE;
      long stop = pageUp(end(segment));
      map(start, stop, segment.permissions(), true);
      edges.merge(start, segment.permissions(), Permissions::union);
      edges.merge(stop - PAGE, segment.permissions(), Permissions::union);
    }
    // A page that segments share has the permissions of them all.
    edges.forEach((page, allowed) -> map(page, page + PAGE, allowed, true));
  }

  private void map(long first, long end, Permissions allowed, boolean loaded) {
    space.map(first, end - 1, allowed);
    mappings.note(first, end, allowed, loaded);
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
      if (!mappings.isFree(mappedEnd, pageUp(wanted))) {
        return heapEnd;
      }
      if (wanted - windowEnd > 0) {
        // Each move of the window costs a copy and all translations, so it moves in long strides.
        long size =
            pageUp(wanted - heapStart) + Math.max(FIRST_HEAP / 2, 3 * (windowEnd - heapStart));
        long grown = heapStart + Math.min(size, heapLimit - heapStart);
        space.focus(windowEnd, grown - 1);
        windowEnd = grown;
      }

      map(mappedEnd, pageUp(wanted), Permissions.DATA, false);
      mappedEnd = pageUp(wanted);
    }
    if (wanted - heapEnd < 0) {
      space.zero(wanted, heapEnd - wanted);
    }
    heapEnd = wanted;
    return heapEnd;
  }

  private boolean mapsBelowStack() {
    return Long.compareUnsigned(stackTop, MAX_HEAP + 2 * STACK) > 0
        && Long.compareUnsigned(stackTop, heapStart) < 0;
  }

  /** Finds free pages for a mapping, close enough to the rest for the window to take them in. */
  long allocate(long size) throws Errno {
    Errno.require(large, Errno.NO_MEMORY);
    long first;
    if (mapsBelowStack()) {
      long top = stackTop - STACK - GUARD;
      first = mappings.highestFree(top - MAX_HEAP, top, size);
    } else {
      long near = heapStart + Math.min(NEAR_HEAP, heapLimit - heapStart);
      first = mappings.highestFree(near - NEAR_HEAP / 2, near, size);
      first = first != 0 ? first : mappings.lowestFree(near, heapLimit, size);
      first = first != 0 ? first : mappings.highestFree(heapStart, heapLimit, size);
    }
    Errno.require(first != 0, Errno.NO_MEMORY);
    space.expectChanges();
    return first;
  }

  /** Whether a mapping may grow to a size where it is, if the pages are free. */
  boolean mayExtend(long first, long size) {
    long top = mapsBelowStack() ? stackTop - STACK - GUARD : heapLimit;
    return Long.compareUnsigned(first + size, top) <= 0
        && Long.compareUnsigned(top - first, MAX_HEAP) <= 0;
  }

  boolean allows(long address, long cells, boolean write) {
    return cells >= 0
        && (space.allows(address, cells, write)
            || mappings.sharedFileAllows(address, cells, write));
  }

  void require(long address, long cells, boolean write) throws Errno {
    Errno.require(allows(address, cells, write), Errno.FAULT);
  }

  /** One byte from each cell. */
  byte[] read(long address, int count) throws Errno {
    require(address, count, false);
    if (space.memory().cellBytes() == 1 && space.allows(address, count, false)) {
      return space.readBytes(address, count);
    }
    byte[] bytes = new byte[count];
    for (int at = 0; at < count; at++) {
      bytes[at] =
          (byte)
              (mappings.hasSharedFiles()
                  ? space.load(address + at, 1)
                  : space.read(address + at, 1));
    }
    return bytes;
  }

  /** One byte to each cell. */
  void write(long address, byte[] bytes) {
    if (mappings.hasSharedFiles() && !space.allows(address, bytes.length, true)) {
      for (int at = 0; at < bytes.length; at++) {
        space.store(address + at, 1, bytes[at] & 0xFF);
      }
      return;
    } else if (space.memory().cellBytes() == 1) {
      space.writeBytes(address, bytes);
      return;
    }
    for (int at = 0; at < bytes.length; at++) {
      space.write(address + at, 1, bytes[at] & 0xFF);
    }
  }
}
