package dev.opwright.emulator.memory;

import org.jspecify.annotations.Nullable;

/** Ends an instruction that cannot finish. The machine adds where it happened. */
public final class Fault extends RuntimeException {
  /** Each is reported under the emulator's code of the same name. */
  public enum Kind {
    BAD_ACCESS,
    ILLEGAL,
    NO_BEHAVIOUR,
    UNHANDLED_TRAP,
    UNSUPPORTED_CALL
  }

  private final Kind kind;
  private final @Nullable String help;

  public Fault(Kind kind, String message, @Nullable String help) {
    super(message, null, false, false);
    this.kind = kind;
    this.help = help;
  }

  public Kind kind() {
    return kind;
  }

  public @Nullable String help() {
    return help;
  }
}
