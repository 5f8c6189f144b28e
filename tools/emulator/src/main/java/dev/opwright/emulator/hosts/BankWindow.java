package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Segment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** A window of memory whose contents are exchanged when the program chooses another bank. */
final class BankWindow implements Device {
  private static final int MAX_BANKS = 1 << 12;
  private static final long MAX_BYTES = 256 << 20;

  private final Board.Banks shape;
  private final Space space;
  private final long first;
  private final int cells;

  /** The banks that are out of view. One that is missing holds zeros. */
  private final Map<Integer, byte[]> hidden = new HashMap<>();

  private int shown = -1;

  /** {@code parts} are the program's banked segments, of which those in the window count. */
  BankWindow(Board.Banks shape, Space space, List<Segment> parts) {
    this.shape = shape;
    this.space = space;
    first = shape.window().first().address();
    long size = shape.window().last() - first + 1;
    if (size < 1 || size > MAX_BYTES / 16 || shape.mask() == 0) {
      throw EmulatorCode.BAD_HOST.refusal(
          "a window of banks has up to 16M cells, and its mask at least one bit", null);
    }
    cells = (int) size;
    int width = space.memory().cellBytes();
    for (Segment part : parts) {
      long from = Math.max(first, part.address());
      long to = Math.min(first + cells, part.address() + part.size() / width);
      if (from < to) {
        System.arraycopy(
            part.bytes(),
            (int) (from - part.address()) * width,
            hidden.computeIfAbsent(part.bank().orElseThrow(), _ -> new byte[cells * width]),
            (int) (from - first) * width,
            (int) (to - from) * width);
      }
    }
  }

  /**
   * Cuts a flat ROM that is larger than its address range into banks of the window's size, from the
   * start of the file.
   */
  static List<Segment> slices(Board.Banks shape, Segment rom, int cellBytes) {
    long first = shape.window().first().address();
    int size = Math.clamp((shape.window().last() - first + 1) * cellBytes, 1, Integer.MAX_VALUE);
    byte[] bytes = rom.bytes();
    return IntStream.range(0, Math.min(MAX_BANKS, Math.ceilDiv(bytes.length, size)))
        .mapToObj(
            bank ->
                Segment.of(
                        first,
                        Arrays.copyOfRange(
                            bytes, bank * size, (int) Math.min(bytes.length, (bank + 1L) * size)))
                    .inBank(OptionalInt.of(bank)))
        .toList();
  }

  /** Says which bank the loaded program has in the window. */
  void startWith(int bank) {
    shown = bank;
    hidden.remove(bank);
  }

  @Override
  public long read(long address, int count) {
    return (long) shown << Long.numberOfTrailingZeros(shape.mask());
  }

  @Override
  public void write(long address, int count, long value) {
    long bank = (value & shape.mask()) >>> Long.numberOfTrailingZeros(shape.mask());
    if (bank == shown) {
      return;
    } else if (Long.compareUnsigned(bank, MAX_BANKS) >= 0
        || (long) hidden.size() * cells > MAX_BYTES) {
      throw Unsupported.feature(
          "bank " + Long.toUnsignedString(bank),
          "a window has up to " + MAX_BANKS + " banks and 256M cells; give --banks a mask");
    }
    hidden.put(shown, space.readBytes(first, cells));
    shown = (int) bank;
    space.writeBytes(
        first,
        hidden.remove(shown) instanceof byte[] bytes
            ? bytes
            : new byte[cells * space.memory().cellBytes()]);
  }
}
