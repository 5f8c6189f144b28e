package dev.opwright.runtime;

import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A part of the C library that is left out unless a program can use it, although a function that
 * the program calls would lead to it. A member's own file, and no header, tests for it as {@code
 * NEEDS_NAME}.
 */
enum Need {
  /** Streams with a buffer, which {@code exit} must flush. */
  FILES("fopen", "freopen", "fdopen", "tmpfile", "setbuf", "setvbuf", "fclose"),
  EXIT_HANDLERS("atexit"),
  ENVIRONMENT("getenv", "environ"),
  SIGNALS("signal"),
  SCANNED_STREAMS(
      "scanf", "fscanf", "vscanf", "vfscanf", "wscanf", "fwscanf", "vwscanf", "vfwscanf"),
  CONSTRUCTORS,
  PRECONSTRUCTORS,
  DESTRUCTORS,
  /** The object has a library of its own, and that of the whole program must have the last word. */
  OUTER_EXIT,

  // The rest concern formats, and follow from the calls that `FormatUse` finds.
  REALS,
  LONG_DOUBLE,
  LONG_LONG,
  FIELDS,
  POSITIONS,
  COUNTS,
  WIDE_TEXT,
  SCANNED_REALS,
  SCANNED_LONG_LONG,
  /** Not a part: the code exports a function whose variadic arguments may go on to a format. */
  CALLERS_TYPES;

  static final Set<Need> OF_FORMATS = Set.copyOf(EnumSet.range(REALS, SCANNED_LONG_LONG));

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> causes;

  Need(String... causes) {
    this.causes = List.of(causes);
  }

  String macro() {
    return "NEEDS_" + name();
  }

  /** Those that follow from the mere use of some names. */
  static Set<Need> ofNames(Collection<String> used) {
    Set<Need> needs = EnumSet.noneOf(Need.class);
    for (Need need : values()) {
      if (need.causes.stream().anyMatch(used::contains)) {
        needs.add(need);
      }
    }
    return needs;
  }
}
