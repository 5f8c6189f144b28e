package dev.opwright.emulator.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translated code with one entry. It never calls a device, faults or changes code: it declines. */
public abstract class Region {
  /** The instructions that it was made from. */
  public int size;

  public long address;

  /** The fuel that it needs to start; once it is out of date, more than there ever is. */
  public int margin;

  /** How often it has been entered. */
  public long entries;

  /** The entries at which a larger region is tried in its place. */
  public long regrowAt;

  public boolean isOneStep;
  public Exit[] exits = {};
  private @Nullable Op entry;

  /** Runs on the fuel in the core, and gives the number of an exit. */
  public abstract int run();

  /** Makes this the region of the first instruction, for as long as none of them changes. */
  public void install(List<Op> used, List<Exit> ways, int fuelToStart, boolean oneStep) {
    isOneStep = oneStep;
    entry = used.getFirst();
    entry.region = this;
    address = entry.address;
    size = used.size();
    exits = ways.toArray(new Exit[0]);
    margin = fuelToStart;
    for (Op op : used) {
      op.addUser(this);
    }
  }

  boolean isDiscarded() {
    return entry == null;
  }

  public void discard() {
    if (entry != null) {
      entry.region = null;
      entry.arrivals = 0;
      entry = null;
      margin = Integer.MAX_VALUE;
    }
  }
}
