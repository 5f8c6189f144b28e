package dev.opwright.emulator.engine;

import dev.opwright.isa.behaviour.Behaviour;
import java.util.BitSet;

/** Sees the path that each run of the description's code takes. The machine then only evaluates. */
public interface PathObserver {
  /**
   * Called when a form, a hook, an interrupt or a timer has run.
   *
   * @param declared its behaviour; for a form, what has run is {@link Core#stepOf} that
   * @param turns for each {@code if} that it has met, in order, whether the condition held
   */
  void ran(Behaviour declared, BitSet turns);
}
