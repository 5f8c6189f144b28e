package dev.opwright.emulator.engine;

import dev.opwright.emulator.region.RegionGraph;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translated code with one entry. It never calls a device, faults or changes code: it declines. */
public abstract class Region {
  /** The instructions that it was made from. */
  public int size;

  long address;

  /** The fuel that it needs to start; once it is out of date, more than there ever is. */
  int margin;

  /** How often it has been entered. */
  public long entries;

  /** The entries at which a larger region is tried in its place. */
  long regrowAt;

  boolean isOneStep;
  Exit[] exits = {};
  private @Nullable Op entry;

  /** Runs on the fuel in the core, and gives the number of an exit. */
  public abstract int run();

  /** Makes this the region of the first instruction, for as long as none of them changes. */
  public void install(RegionGraph graph, List<Exit> ways) {
    List<Op> used = graph.used();
    isOneStep = graph.isOneStep();
    entry = used.getFirst();
    entry.region = this;
    address = entry.address;
    size = used.size();
    exits = ways.toArray(new Exit[0]);
    margin = graph.margin();
    for (Op op : used) {
      op.addUser(this);
    }
  }

  boolean isDiscarded() {
    return entry == null;
  }

  void discard() {
    if (entry != null) {
      entry.region = null;
      entry.arrivals = 0;
      entry = null;
      margin = Integer.MAX_VALUE;
    }
  }
}
