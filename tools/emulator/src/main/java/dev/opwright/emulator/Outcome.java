package dev.opwright.emulator;

import dev.opwright.diagnostics.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Why a run ended. The counts are the machine's totals.
 *
 * @param status the guest's exit status if it exited, 1 after a fault, and otherwise 0
 * @param fault after a fault, what went wrong and at which instruction
 */
public record Outcome(
    Reason reason, int status, long steps, long cycles, @Nullable Diagnostic fault) {
  /** What ended a run. The machine can be run again after any of them. */
  public enum Reason {
    /** The program, a host or a device called {@link Machine#exit}. */
    EXITED,
    /** The processor waits, and nothing that is scheduled can wake it. */
    WAITING,
    STEP_LIMIT,
    CYCLE_LIMIT,
    /** The counter is at a breakpoint, whose instruction has not run. */
    BREAKPOINT,
    /** Someone called {@link Machine#pause}. */
    PAUSED,
    /** The counter is at an instruction that cannot finish; its earlier effects remain. */
    FAULT
  }
}
