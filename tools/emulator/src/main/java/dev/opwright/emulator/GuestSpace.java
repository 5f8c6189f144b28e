package dev.opwright.emulator;

import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.memory.Peripheral;
import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.state.Memory;
import java.util.Comparator;

/** A space as the public API shows it. It loads images, and takes devices. */
final class GuestSpace extends Space implements AddressSpace, Controls.Holder {
  /** The window reaches this far past an image, where its data and stack usually are. */
  private static final long HEADROOM = 4 << 20;

  /** Parts of an image that are further apart do not share the window. */
  private static final long MAX_GAP = 64 << 20;

  private final Machine machine;

  private record Attached(Device device) implements Peripheral {
    @Override
    public long read(long address, int cells) {
      return device.read(address, cells);
    }

    @Override
    public void write(long address, int cells, long value) {
      device.write(address, cells, value);
    }
  }

  GuestSpace(Memory memory, Machine machine) {
    super(memory);
    this.machine = machine;
  }

  @Override
  public Controls controls() {
    return machine.controls();
  }

  @Override
  public void attach(long first, long last, long mask, Device device) {
    connect(first, last, mask, new Attached(device));
  }

  /** A space with no window gets one around the data. */
  @Override
  public void load(Image image) {
    for (Segment segment : image.segments()) {
      requireFit(segment.loadAddress(), cells(segment, false));
    }
    if (window().cells == 0) {
      focusOn(image);
    }
    for (Segment segment : image.segments()) {
      writeBytes(segment.loadAddress(), segment.bytes());
    }
  }

  @Override
  public void requireFit(long address, long cells) {
    long last = lastAddress();
    if (cells != 0
        && (Long.compareUnsigned(address, last) > 0
            || Long.compareUnsigned(cells - 1, last - address) > 0)) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "%s cells at %#x do not fit %s, which ends at %#x"
              .formatted(Long.toUnsignedString(cells), address, memory().name(), last),
          "check --isa and --origin");
    }
  }

  private void focusOn(Image image) {
    // Flash may hold a small writable table of constructors, far from the variables.
    var writableFirst =
        Comparator.comparing((Segment it) -> !it.permissions().write())
            .thenComparingLong(it -> -cells(it, true));
    for (Segment segment : image.segments().stream().sorted(writableFirst).toList()) {
      Window window = window();
      long first = segment.address();
      long last = first + cells(segment, true) + (window.cells == 0 ? HEADROOM : 0);
      if (Long.compareUnsigned(first, lastAddress()) <= 0
          && (window.cells == 0 || Math.abs(first - window.base) < window.cells + MAX_GAP)) {
        focus(first, Long.compareUnsigned(last, first) < 0 ? -1 : last);
      }
    }
  }
}
