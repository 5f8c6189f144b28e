package dev.opwright.testing.lockstep;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The jump to itself that a program is still to reach when its trace ends. A core that hangs leaves
 * a trace whose steps all agree, and only this shows that some are missing.
 *
 * @param steps those before the jump
 */
record Ending(long address, int steps) {
  private static final int MAX_STEPS = 1 << 18;

  /**
   * Runs the machine on. Gives null if it first comes to an instruction twice, or cannot go on.
   *
   * @param step takes one step, and gives whether the core had to do the same
   */
  static @Nullable Ending ahead(Machine machine, BooleanSupplier step) {
    Controls controls = Internals.of(machine);
    var seen = new HashSet<Long>();
    while (seen.size() < MAX_STEPS && seen.add(machine.pc())) {
      long address = machine.pc();
      long[] before = controls.core().state.clone();
      if (!step.getAsBoolean()) {
        return null;
      } else if (leadsTo(machine, address)) {
        // One that counts, such as a block move, comes to an end of its own.
        return onlyTimeHasPassed(controls.core(), before)
            ? new Ending(address, seen.size() - 1)
            : null;
      }
    }
    return null;
  }

  /** Whether the last step has jumped to an address, at once or after a delay slot. */
  static boolean leadsTo(Machine machine, long address) {
    return Internals.of(machine).delayedJump().orElse(machine.pc()) == address;
  }

  private static boolean onlyTimeHasPassed(Core core, long[] before) {
    Set<Register> ticking = new HashSet<>();
    if (core.description().events().hooks().get("step") instanceof Behaviour hook) {
      for (Stmt stmt : Stmt.all(hook.body())) {
        if (stmt instanceof Stmt.Write write) {
          ticking.add(write.register());
        }
      }
    }
    return core.description().state().registers().stream()
        .filter(it -> it.kind() == Register.Kind.VISIBLE)
        .filter(it -> !ticking.contains(it) && !core.isCounter(it))
        .flatMapToInt(it -> IntStream.range(it.firstSlot(), it.firstSlot() + it.count()))
        .allMatch(slot -> core.state[slot] == before[slot]);
  }
}
