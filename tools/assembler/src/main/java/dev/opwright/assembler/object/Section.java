package dev.opwright.assembler.object;

import dev.opwright.images.Permissions;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Fragments that follow each other in one region. The source may leave it and come back.
 *
 * @param fixedStart where it starts, if it is the first in its region; the others follow
 */
public record Section(
    String name,
    Attributes attributes,
    Area area,
    @Nullable Unit unit,
    OptionalLong fixedStart,
    long alignment) {
  /** The section that a source starts in. */
  public static final String FIRST = ".text";

  /** What a section holds, in the order in which sections are placed. */
  public enum Kind {
    CODE,
    CONSTANTS,
    /** The pattern for each thread's own variables. */
    THREAD_VARIABLES,
    /** The rest of that pattern, which takes no addresses. */
    THREAD_ZEROS,
    VARIABLES,
    ZEROS,
    /** For other tools, such as debuggers. It is not loaded, and counts its addresses from 0. */
    NOTES,
    /** Read and left out. */
    DROPPED;

    public boolean isLoaded() {
      return compareTo(NOTES) < 0;
    }

    public boolean isWritable() {
      return compareTo(THREAD_VARIABLES) >= 0 && isLoaded();
    }

    public boolean isPerThread() {
      return this == THREAD_VARIABLES || this == THREAD_ZEROS;
    }
  }

  /**
   * How a section is placed and protected.
   *
   * @param group the sections of one group lie together, from all objects, by rising priority
   * @param leads whether it starts at the origin, if it is the first that does
   * @param onlyOnce its section group, of which a program keeps the first object's copy
   * @param retained whether it stays even if nothing refers to it
   */
  public record Attributes(
      Kind kind,
      Permissions permissions,
      String group,
      long priority,
      boolean leads,
      @Nullable Subsection subsection,
      @Nullable String onlyOnce,
      boolean retained) {
    public Attributes(
        Kind kind, Permissions permissions, String group, long priority, boolean leads) {
      this(kind, permissions, group, priority, leads, null, null, false);
    }

    public Attributes as(Kind other) {
      return new Attributes(
          other, permissions, group, priority, leads, subsection, onlyOnce, retained);
    }

    public Attributes allowing(Permissions may) {
      return new Attributes(kind, may, group, priority, leads, subsection, onlyOnce, retained);
    }

    /** The same, in another group of sections that lie together. */
    public Attributes among(String others, long rank) {
      return new Attributes(kind, permissions, others, rank, leads, subsection, onlyOnce, retained);
    }

    public Attributes asPart(Subsection part) {
      return new Attributes(kind, permissions, group, priority, false, part, onlyOnce, retained);
    }

    public Attributes kept(@Nullable String once, boolean always) {
      return new Attributes(kind, permissions, group, priority, leads, subsection, once, always);
    }

    /** Code may be written to, since most assemblers let variables stand in it. */
    public static Attributes of(String name, Kind kind) {
      Permissions permissions =
          switch (kind) {
            case CODE -> Permissions.ALL;
            case CONSTANTS -> Permissions.READ_ONLY;
            default -> Permissions.DATA;
          };
      return new Attributes(kind, permissions, name, 0, name.equals(FIRST));
    }

    /** By the usual names: {@code .data}, {@code DATA} and {@code .data.x} hold variables. */
    public static Attributes byName(String name) {
      Kind kind =
          switch (name.replaceFirst("^\\.?([^._]*).*", "$1").toLowerCase(Locale.ROOT)) {
            case "rodata", "srodata" -> Kind.CONSTANTS;
            case "data", "sdata" -> Kind.VARIABLES;
            case "bss", "sbss" -> Kind.ZEROS;
            default -> Kind.CODE;
          };
      return of(name, kind);
    }
  }

  /** A later part of the section {@code of}. An object's parts follow each other by number. */
  public record Subsection(String of, long number) {}

  /** Its name; for a subsection, that of the whole section. */
  public String wholeName() {
    return attributes.subsection == null ? name : attributes.subsection.of;
  }

  /** Its number as a subsection; 0 for any other section. */
  public long subsection() {
    return attributes.subsection == null ? 0 : attributes.subsection.number;
  }

  public Kind kind() {
    return attributes.kind;
  }

  public int cellBytes() {
    return area.memory().cellBytes();
  }

  public boolean reservesOnly() {
    return kind() == Kind.ZEROS || kind() == Kind.THREAD_ZEROS || area.reservesOnly();
  }

  public boolean isTest() {
    return unit != null && unit.kind == Unit.Kind.TEST;
  }

  /** The name that an ELF file or a linker script knows it by. */
  public String title() {
    return attributes.subsection == null ? name : attributes.subsection.of;
  }

  /** Whether it only describes code, and so neither keeps that alive nor needs it. */
  public boolean describes() {
    return kind() == Kind.NOTES || name.equals(".eh_frame");
  }

  Section alignedTo(long multiple) {
    return new Section(name, attributes, area, unit, fixedStart, multiple);
  }
}
