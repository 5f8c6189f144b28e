package dev.opwright.emulator.internal;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;

/** Gives Opwright's own hosts and tools what a machine's public API leaves out. */
public final class Internals {
  private Internals() {}

  public static Controls of(Machine machine) {
    return ((Controls.Holder) machine.memory()).controls();
  }
}
