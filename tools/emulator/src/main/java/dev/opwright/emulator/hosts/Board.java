package dev.opwright.emulator.hosts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a bare host. Whatever is not set here comes from the {@code host bare} section. */
public final class Board {
  /** An address in a space; with no name, in the memory that holds data. */
  public record Location(@Nullable String space, long address) {}

  /** From a location up to and including an address. */
  public record Range(Location first, long last) {}

  /**
   * Raises an input line every {@code period} cycles, and lowers it {@code hold} cycles later or,
   * if that is zero, when the processor takes an interrupt.
   */
  public record Timer(String line, long period, long hold) {}

  /**
   * A window that shows one of several banks. Writing a bank's number to {@code select} chooses it.
   *
   * @param mask the bits of the written value that hold the number
   */
  public record Banks(Range window, Range select, long mask) {}

  final List<Banks> banks = new ArrayList<>();
  final List<Range> rom = new ArrayList<>();
  final List<Range> ram = new ArrayList<>();
  final List<Timer> timers = new ArrayList<>();
  @Nullable Location console;
  @Nullable Location stop;

  /** Writes to the range have no effect. */
  public Board rom(Range range) {
    rom.add(range);
    return this;
  }

  /** Once a memory has a RAM range, what is neither ROM, RAM nor a device is unmapped. */
  public Board ram(Range range) {
    ram.add(range);
    return this;
  }

  /** A write prints a byte; a read takes one from the input, or gives all ones at its end. */
  public Board console(Location location) {
    console = location;
    return this;
  }

  /** A write ends the run, with the low byte as the exit status. */
  public Board stop(Location location) {
    stop = location;
    return this;
  }

  public Board timer(Timer timer) {
    timers.add(timer);
    return this;
  }

  public Board banks(Banks window) {
    banks.add(window);
    return this;
  }

  public boolean isEmpty() {
    return banks.isEmpty()
        && rom.isEmpty()
        && ram.isEmpty()
        && timers.isEmpty()
        && console == null
        && stop == null;
  }
}
