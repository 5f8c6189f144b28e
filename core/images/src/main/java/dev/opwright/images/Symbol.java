package dev.opwright.images;

import java.util.OptionalInt;

/** A name for an address, in cells, or for a constant. The size counts bytes; 0 means unknown. */
public record Symbol(
    String name, long value, long size, Kind kind, boolean global, OptionalInt bank) {
  /** One that is in no bank. */
  public Symbol(String name, long value, long size, Kind kind, boolean global) {
    this(name, value, size, kind, global, OptionalInt.empty());
  }

  /** What a symbol names. */
  public enum Kind {
    LABEL,
    FUNCTION,
    OBJECT,
    CONSTANT
  }

  /** A local label. */
  public static Symbol label(String name, long address) {
    return new Symbol(name, address, 0, Kind.LABEL, false);
  }
}
