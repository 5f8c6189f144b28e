package dev.opwright.emulator.hosts;

import dev.opwright.emulator.memory.Fault;
import org.jspecify.annotations.Nullable;

/** Faults for what a guest asks of a host that does not provide it. */
final class Unsupported {
  private Unsupported() {}

  static Fault feature(String name, @Nullable String help) {
    return new Fault(Fault.Kind.UNSUPPORTED_CALL, name + " is not provided", help);
  }

  /** Throws unless every bit of a system call's flags is a known one. */
  static void requireKnown(long flags, long known, String call) {
    if ((flags & ~known) != 0) {
      throw feature(
          "the flag %#x of `%s`".formatted(Long.lowestOneBit(flags & ~known), call), null);
    }
  }
}
