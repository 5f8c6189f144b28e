package dev.opwright.emulator;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Execution;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;

/** The description's timers, and when the first is due. */
final class Timers {
  private final Core core;
  private final List<Description.Timer> all;

  /** The cycle at which each last ran. One that leaves itself due runs again a cycle later. */
  private final long[] lastRun;

  private int first;

  /** When the first is due, as of the last {@link #refresh}. */
  long next = Long.MAX_VALUE;

  Timers(Core core) {
    this.core = core;
    this.all = core.description().events().timers();
    this.lastRun = new long[all.size()];
    Arrays.fill(lastRun, -1);
  }

  /** Is needed after any change to a register that a timer reads. */
  void refresh() {
    next = Long.MAX_VALUE;
    for (int at = 0; at < all.size(); at++) {
      var state = new Execution(core, null);
      if (state.value(all.get(at).condition()) != 0) {
        long wait =
            Math.min(
                state.value(all.get(at).due()) - core.count(), Long.MAX_VALUE - core.cycles - 1);
        long due = Math.max(core.cycles + wait, lastRun[at] + 1);
        first = due < next ? at : first;
        next = Math.min(next, due);
      }
    }
  }

  /** Gives the code of the timer that is due. */
  Behaviour take() {
    lastRun[first] = core.cycles;
    return all.get(first).behaviour();
  }

  /** The code of those that will run, and so may wake a processor. One may start another. */
  List<Behaviour> pending() {
    var pending = new ArrayList<Behaviour>();
    var waiting = new ArrayList<>(all);
    var state = new Execution(core, null);
    var written = new HashSet<Register>();
    for (int at = 0; at < waiting.size(); at++) {
      Description.Timer timer = waiting.get(at);
      if (state.value(timer.condition()) != 0
          || Formulas.contains(
              timer.condition(),
              it -> it instanceof Expr.Read read && written.contains(read.register()))) {
        pending.add(waiting.remove(at).behaviour());
        written.addAll(Wakeups.writtenBy(timer.behaviour()));
        at = -1;
      }
    }
    return pending;
  }
}
