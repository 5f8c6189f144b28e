package dev.opwright.emulator.engine;

import java.util.List;

/** Translated code. It never calls a device, faults or changes code: it declines. */
public abstract class Region {
  /** The instructions that it was made from. */
  public int size;

  /** The fuel that it needs to start; once it is out of date, more than there ever is. */
  public int margin;

  /** How often it has been entered. */
  public long entries;

  /** The entries at which a larger region is tried in its place. */
  public long regrowAt;

  public boolean isOneStep;
  public Exit[] exits = {};
  private List<Op> starts = List.of();

  /** Runs from the counter, on the fuel in the core, and gives the number of an exit. */
  public abstract int run();

  /** Makes this the region of its entries, for as long as none of the used instructions changes. */
  public void install(
      List<Op> entryOps, List<Op> used, List<Exit> ways, int fuelToStart, boolean oneStep) {
    isOneStep = oneStep;
    starts = entryOps;
    starts.forEach(it -> it.region = this);
    size = used.size();
    exits = ways.toArray(new Exit[0]);
    margin = fuelToStart;
    for (Op op : used) {
      op.addUser(this);
    }
  }

  boolean isDiscarded() {
    return starts.isEmpty();
  }

  public void discard() {
    for (Op start : starts) {
      start.region = null;
      start.arrivals = 0;
    }
    starts = List.of();
    margin = Integer.MAX_VALUE;
  }
}
