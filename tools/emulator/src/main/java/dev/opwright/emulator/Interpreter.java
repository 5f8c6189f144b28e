package dev.opwright.emulator;

import dev.opwright.emulator.engine.CodeCache;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Exit;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.engine.Region;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.jvm.RegionEmitter;
import dev.opwright.emulator.region.Selection;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Runs plain instructions through their handlers, and enters the regions that grow from them. */
final class Interpreter {
  private static final int MAX_FUEL = 1 << 28;
  private static final int MAX_UNITS = 300;

  /** Each time that a region is grown, it takes so many times the entries to be grown again. */
  private static final int PATIENCE = 8;

  private static final int REGIONS = 1 << 15;

  /** An instruction is warm after so many arrivals, and no region starts sooner. */
  private static final int WARM = 64;

  /** With more warm instructions than this, the decoded code outgrows the host's caches. */
  private static final int FEW_WARM = 1000;

  /** A region of at most this size may take further entries, while it has under four times that. */
  private static final int SMALL = 50;

  private final Core core;
  private final CodeCache code;
  private final int hot;
  private final int busy;
  private final boolean eager;

  /** The regions that computed jumps have led to, by a hash of their address. */
  private final @Nullable Region[] regions = new Region[REGIONS];

  private final long[] addresses = new long[REGIONS];

  /**
   * The instructions that have become warm, the earliest first, which may join another's region.
   */
  private final Queue<Op> waiting = new ArrayDeque<>();

  /** Where the instruction that {@link #run} gave back goes on. */
  long target;

  /** Whether {@link #interpret} gave back an instruction that has run, rather than one to run. */
  private boolean unfinished;

  long translatedSteps;
  int regionsMade;

  Interpreter(Core core, CodeCache code, Tuning tuning, boolean translates) {
    this.core = core;
    this.code = code;
    this.hot = translates ? tuning.hot() : 0;
    this.busy = tuning.busy();
    this.eager = tuning.eager();
    core.warm = tuning.warm();
  }

  /**
   * Runs from the counter until a limit, a special instruction, or a call for attention.
   *
   * @return the instruction that called for attention, whose step is not yet complete
   */
  @Nullable Op run(long stepLimit, long cycleLimit) {
    Op op = code.at(core.pc);
    while (!op.special && core.attention == 0) {
      if (hot != 0 && op.region == null && isDue(op)) {
        translate(op, eager ? (int) Math.min(MAX_UNITS, stepLimit - core.steps) : MAX_UNITS);
      }
      if (op.region != null && op.region.entries >= op.region.regrowAt) {
        regrow(op, op.region);
      }
      Region region = op.region;
      Exit exit = region == null ? null : runRegions(region, stepLimit, cycleLimit);
      if (core.steps >= stepLimit || core.cycles >= cycleLimit) {
        return null;
      } else if (exit != null) {
        op = code.at(core.pc);
        if (exit.kind != Exit.Kind.DECLINED
            && (exit.kind != Exit.Kind.SPENT || op.region != null)) {
          continue;
        }
      }
      // After a declined instruction comes a new arrival, so that the code there is translated too.
      op = interpret(op, exit != null && exit.kind == Exit.Kind.DECLINED, stepLimit, cycleLimit);
      if (op == null || unfinished) {
        unfinished = false;
        return op;
      }
    }
    return null;
  }

  /**
   * Counts an arrival. The more code is in use, the slower it is interpreted, so the less waits.
   */
  private boolean isDue(Op op) {
    if (++op.arrivals < WARM || op.arrivals > hot) {
      return op.arrivals == hot;
    }
    if (code.markWarm(op) && waiting.size() < REGIONS) {
      waiting.add(op);
    }
    if (op.arrivals % WARM != 0) {
      return op.arrivals == hot;
    }
    double room = Math.min(1, (double) FEW_WARM / code.warmTargets());
    return op.arrivals >= hot * room * room;
  }

  /** Runs up to an instruction that needs more than its handler; gives null at a limit. */
  private @Nullable Op interpret(Op first, boolean justOne, long stepLimit, long cycleLimit) {
    Core machine = core;
    Op op = first;
    while (!op.special) {
      long next = op.handler.run(machine, op);
      op.runs++;
      if (machine.attention != 0) {
        target = next;
        unfinished = true;
        return op;
      }
      machine.pc = next;
      if (++machine.steps >= stepLimit || machine.cycles >= cycleLimit) {
        return null;
      }
      if (next == op.next) {
        Op following = op.following;
        if (following == null || following.stale) {
          following = code.at(next);
          op.following = following;
          if (machine.attention != 0) {
            return null;
          }
        }
        op = following;
        if (justOne || op.region != null) {
          return op;
        }
      } else {
        op = op.jumpTo(next, code);
        if (hot != 0 || machine.attention != 0) {
          return op;
        }
      }
    }
    return op;
  }

  private void translate(Op entry, int maxUnits) {
    Selection.Reach reach = eager ? Selection.Reach.ALL_CODE : Selection.Reach.HOT_CODE;
    try {
      var selection = new Selection(core, code, entry, maxUnits, reach);
      if (eager && entry.following instanceof Op next && !next.stale && selection.contains(next)) {
        selection.addEntry(next);
      } else if (entry.arrivals < hot && selection.size() <= SMALL) {
        addEntries(selection, entry.arrivals);
      }
      install(selection, 0);
    } catch (StackOverflowError _) {
      // Expressions can nest without bound, and the code stays with the interpreter.
    }
  }

  /** Adds the waiting instructions that have had about as many arrivals. */
  private void addEntries(Selection selection, int arrivals) {
    while (selection.size() < 4 * SMALL && waiting.poll() instanceof Op other) {
      if (other.arrivals >= arrivals / 4 * 3
          && other.busiestUser() < 0
          && !selection.contains(other)) {
        selection.addEntry(other);
      }
    }
  }

  /** Replaces a region with one that takes in the busy regions around it, if there are any. */
  private void regrow(Op entry, Region old) {
    var selection = new Selection(core, code, entry, MAX_UNITS, Selection.Reach.BUSY_REGIONS);
    old.regrowAt *= PATIENCE;
    if (selection.size() > old.size + old.size / 8) {
      old.discard();
      install(selection, old.entries);
    }
  }

  private void install(Selection selection, long entries) {
    Region region = RegionEmitter.translate(selection, core);
    if (region != null) {
      region.entries = entries;
      region.regrowAt = Math.max(busy, PATIENCE * entries);
      regionsMade++;
    }
  }

  /**
   * Goes from region to region. Gives the last exit, or null if there was too little fuel for one.
   */
  private @Nullable Exit runRegions(Region first, long stepLimit, long cycleLimit) {
    Core machine = core;
    long room = Math.min(stepLimit - machine.steps, cycleLimit - machine.cycles);
    // One step may take many cycles, so a region of a single step needs no margin for it.
    int fuel =
        first.isOneStep && room > 0 && room < first.margin
            ? first.margin
            : (int) Math.min(room, MAX_FUEL);
    boolean once = fuel > room;
    if (fuel < first.margin) {
      return null;
    }
    long stepsBefore = machine.steps;
    long lessSteps = 0;
    // Counted in advance, so that a region can tell the time from the fuel that is left.
    machine.cycles += fuel;
    machine.fuel = fuel;
    Region region = first;
    Exit exit;
    do {
      region.entries++;
      exit = region.exits[region.run()];
      machine.fuel -= exit.fuel;
      lessSteps += exit.lessSteps;
      machine.cycles -= exit.lessCycles;
      if (exit.kind == Exit.Kind.COMPUTED) {
        int slot = slot(machine.pc);
        region = addresses[slot] == machine.pc ? regions[slot] : null;
      } else {
        machine.pc = exit.address;
        region = exit.linked;
      }
    } while (region != null
        && machine.fuel >= region.margin
        && region.entries < region.regrowAt
        && !once);
    machine.steps += fuel - machine.fuel - lessSteps;
    machine.cycles -= machine.fuel;
    translatedSteps += machine.steps - stepsBefore;
    link(exit);
    return exit;
  }

  private static int slot(long address) {
    return (int) (address ^ address >>> 15) & REGIONS - 1;
  }

  /** Notes the region that an exit has led to, for the next time. */
  private void link(Exit exit) {

    Op op = code.recent(core.pc) instanceof Op known ? known : code.find(core.pc);
    if (op == null || op.region == null) {
      return;
    }
    if (exit.kind == Exit.Kind.COMPUTED) {
      regions[slot(core.pc)] = op.region;
      addresses[slot(core.pc)] = core.pc;
    } else if (exit.kind == Exit.Kind.DIRECT) {
      exit.linked = op.region;
    }
  }
}
