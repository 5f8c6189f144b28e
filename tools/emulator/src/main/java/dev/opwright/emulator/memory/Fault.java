package dev.opwright.emulator.memory;

import dev.opwright.emulator.EmulatorCode;
import org.jspecify.annotations.Nullable;

/** Ends an instruction that cannot finish. The machine adds where it happened. */
public final class Fault extends RuntimeException {
  private final EmulatorCode code;
  private final @Nullable String help;

  public Fault(EmulatorCode code, String message, @Nullable String help) {
    super(message, null, false, false);
    this.code = code;
    this.help = help;
  }

  public EmulatorCode code() {
    return code;
  }

  public @Nullable String help() {
    return help;
  }
}
