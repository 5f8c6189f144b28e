package dev.opwright.emulator.engine;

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

  public final Kind kind;
  public final long address;

  /** The cost that the region has not yet counted. */
  public final int fuel;

  public final int lessSteps;
  public final int lessCycles;

  /** The region that this exit last led to. */
  public @Nullable Region linked;

  public Exit(Kind kind, long address, Cost owed) {
    this.kind = kind;
    this.address = address;
    this.fuel = owed.fuel();
    this.lessSteps = owed.lessSteps();
    this.lessCycles = owed.lessCycles();
  }
}
