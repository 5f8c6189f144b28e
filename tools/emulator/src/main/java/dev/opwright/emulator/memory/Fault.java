package dev.opwright.emulator.memory;

import dev.opwright.isa.state.Memory;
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

  /** The ways to touch memory, in the order of their numbers in descriptions. */
  public enum Access {
    LOAD("bad_load", "read"),
    STORE("bad_store", "write"),
    FETCH("bad_fetch", "fetch code from");

    /** The hook that takes a fault of this kind. */
    public final String event;

    private final String verb;

    Access(String event, String verb) {
      this.event = event;
      this.verb = verb;
    }
  }

  private final Kind kind;
  private final @Nullable Access access;
  private final long address;
  private final @Nullable String help;

  public Fault(Kind kind, String message, @Nullable String help) {
    this(kind, message, help, null, 0);
  }

  /** A fault of memory, which the guest may take as a trap. */
  public Fault(Access access, long address, String message, @Nullable String help) {
    this(Kind.BAD_ACCESS, message, help, access, address);
  }

  private Fault(
      Kind kind, String message, @Nullable String help, @Nullable Access access, long address) {
    super(message, null, false, false);
    this.access = access;
    this.address = address;
    this.kind = kind;
    this.help = help;
  }

  /** {@code state} is what is wrong with the cell, such as "not mapped". */
  public static Fault of(Access access, Memory memory, long address, String state) {
    return new Fault(
        access,
        address,
        "cannot %s %s[%#x], which is %s".formatted(access.verb, memory.name(), address, state),
        null);
  }

  /** Null unless it is a fault of memory. */
  public @Nullable Access access() {
    return access;
  }

  public long address() {
    return address;
  }

  public Kind kind() {
    return kind;
  }

  public @Nullable String help() {
    return help;
  }
}
