package dev.opwright.c.tree;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What attributes and specifiers say about something that is declared. */
public final class Traits {
  /** Most are named as their attributes are. */
  public enum Flag {
    PACKED,
    WEAK,
    WEAKREF,
    USED,
    UNUSED,
    NOINLINE,
    ALWAYS_INLINE,
    GNU_INLINE,
    NORETURN,
    RETURNS_TWICE,
    INTERRUPT,
    NAKED,
    COMMON,
    NOCOMMON,
    DEPRECATED,
    WARN_UNUSED_RESULT
  }

  /**
   * The parameters of a function like printf or scanf, counted from 1.
   *
   * @param first the first to check against the format, or 0 for none
   */
  public record Format(boolean scans, int format, int first) {}

  /** The priority of a constructor or a destructor that names none. */
  public static final int DEFAULT_PRIORITY = 65535;

  public final Set<Flag> flags = EnumSet.noneOf(Flag.class);

  /** Zero unless one is asked for. */
  public int alignment;

  /** Whether that is by {@code _Alignas}, which has stricter rules than the attribute. */
  public boolean byKeyword;

  /** The width in bits that {@code mode} asks for, or 0. */
  public int mode;

  public @Nullable String section;
  public @Nullable String alias;
  public @Nullable Integer constructor;
  public @Nullable Integer destructor;
  public @Nullable Symbol cleanup;
  public @Nullable Format format;

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** Takes in what another declaration of the same thing says. */
  public void add(Traits other) {
    flags.addAll(other.flags);
    alignment = Math.max(alignment, other.alignment);
    section = other.section == null ? section : other.section;
    alias = other.alias == null ? alias : other.alias;
    constructor = other.constructor == null ? constructor : other.constructor;
    destructor = other.destructor == null ? destructor : other.destructor;
    cleanup = other.cleanup == null ? cleanup : other.cleanup;
    format = other.format == null ? format : other.format;
  }
}
