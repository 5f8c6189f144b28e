package dev.opwright.emulator.hosts;

import java.util.Locale;

/** The surroundings that a program can run in. */
public enum HostKind {
  /** System calls, arguments on the stack, and a heap. */
  LINUX,
  /** CP/M 2.2, with a folder as its disk. */
  CPM,
  /** ROM, RAM and a few devices. */
  BARE;

  /** The title of the description's section for this host. */
  public String section() {
    return "host " + name().toLowerCase(Locale.ROOT);
  }
}
