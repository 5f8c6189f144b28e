package dev.opwright.emulator;

import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import org.jspecify.annotations.Nullable;

/** Sees every step of a machine, which then runs without translation. */
public interface Tracer {
  /**
   * Called after each instruction, a prefix included.
   *
   * @param instruction null for bytes that do not decode
   */
  void executed(long address, @Nullable Instruction instruction, long cycles);

  /** Called before each instruction, and before the taking of an interrupt. */
  default void starting() {}

  /** Called within a step, when a host has taken its trap. */
  default void served(String trap) {}

  /** Called after the processor has taken an interrupt. */
  default void interrupted(long address, String name, long cycles) {}

  /** Called after a turn of waiting. */
  default void waited(long address, long cycles) {}

  /** Called after a host has acted in place of the code at an address. */
  default void intercepted(long address, long cycles) {}

  /** Whether the methods below are called, as each write or load happens. It costs much speed. */
  default boolean seesWrites() {
    return false;
  }

  default void wrote(Register register, int index, long value) {}

  default void wrote(Memory memory, long address, int cells, long value) {}

  /** Not called for a load whose value nothing uses. */
  default void loaded(Memory memory, long address, int cells, long value) {}
}
