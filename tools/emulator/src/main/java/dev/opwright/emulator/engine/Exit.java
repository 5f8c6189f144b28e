package dev.opwright.emulator.engine;

import dev.opwright.emulator.region.Cost;
import org.jspecify.annotations.Nullable;

/** One way out of a region. */
public final class Exit {
  /** Where execution goes on. */
  public enum Kind {
    /** At the address. */
    DIRECT,
    /** At {@link Core#pc}; the address is that of the jump. */
    COMPUTED,
    /** At the address, whose instruction the interpreter must run. */
    DECLINED,
    /** At the address, within a loop that has used up its fuel. */
    SPENT
  }

  final Kind kind;
  final long address;

  /** The cost that the region has not yet counted. */
  final int fuel;

  final int lessSteps;
  final int lessCycles;

  /** The region that this exit last led to. */
  @Nullable Region linked;

  public Exit(Kind kind, long address, Cost owed) {
    this.kind = kind;
    this.address = address;
    this.fuel = owed.fuel();
    this.lessSteps = owed.lessSteps();
    this.lessCycles = owed.lessCycles();
  }
}
