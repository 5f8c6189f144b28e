package dev.opwright.emulator.memory;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.state.Memory;
import java.util.Comparator;

/** Puts images into spaces. */
public final class Loader {
  /** The window reaches this far past an image, where its data and stack usually are. */
  private static final long HEADROOM = 4 << 20;

  /** Parts of an image that are further apart do not share the window. */
  private static final long MAX_GAP = 64 << 20;

  private Loader() {}

  /** The cells that a segment takes, with or without its zero fill. */
  public static long cells(Segment segment, Memory memory, boolean filled) {
    return Math.ceilDiv(segment.size() + (filled ? segment.zeroFill() : 0), memory.cellBytes());
  }

  /** Copies each segment to its load address. A space with no window gets one around the data. */
  public static void load(Image image, Space space) {
    Memory memory = space.memory();
    for (Segment segment : image.segments()) {
      requireFit(segment.loadAddress(), cells(segment, memory, false), space);
    }
    if (space.window().cells == 0) {
      focus(image, space);
    }
    for (Segment segment : image.segments()) {
      space.writeBytes(segment.loadAddress(), segment.bytes());
    }
  }

  public static void requireFit(long address, long cells, Space space) {
    long last = space.lastAddress();
    if (cells != 0
        && (Long.compareUnsigned(address, last) > 0
            || Long.compareUnsigned(cells - 1, last - address) > 0)) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "%s cells at %#x do not fit %s, which ends at %#x"
              .formatted(Long.toUnsignedString(cells), address, space.memory().name(), last),
          "check --isa and --origin");
    }
  }

  private static void focus(Image image, Space space) {
    var writableFirst = Comparator.comparing((Segment it) -> !it.permissions().write());
    for (Segment segment : image.segments().stream().sorted(writableFirst).toList()) {
      Window window = space.window();
      long first = segment.address();
      long last = first + cells(segment, space.memory(), true) + (window.cells == 0 ? HEADROOM : 0);
      if (Long.compareUnsigned(first, space.lastAddress()) <= 0
          && (window.cells == 0 || Math.abs(first - window.base) < window.cells + MAX_GAP)) {
        space.focus(first, Long.compareUnsigned(last, first) < 0 ? -1 : last);
      }
    }
  }
}
