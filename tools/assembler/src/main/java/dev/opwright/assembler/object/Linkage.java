package dev.opwright.assembler.object;

/** Who sees a name, and what happens if several objects define it. */
public enum Linkage {
  /** Only its own object sees it. If that does not define it, another's global name is meant. */
  LOCAL,
  GLOBAL,
  /** A global definition replaces it. If no object defines it, it is zero. */
  WEAK,
  /** Zeroed room that the linker allocates once, unless an object defines the name. */
  COMMON
}
