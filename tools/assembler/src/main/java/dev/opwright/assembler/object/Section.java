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
    VARIABLES,
    ZEROS,
    /** Notes for other tools, which are read and dropped. */
    DROPPED
  }

  /**
   * How a section is placed and protected.
   *
   * @param group the sections of one group lie together, from all objects, by rising priority
   * @param leads whether it starts at the origin, if it is the first that does
   */
  public record Attributes(
      Kind kind,
      Permissions permissions,
      String group,
      long priority,
      boolean leads,
      @Nullable Subsection subsection) {
    public Attributes(
        Kind kind, Permissions permissions, String group, long priority, boolean leads) {
      this(kind, permissions, group, priority, leads, null);
    }

    /** Code may be written to, since most assemblers let variables stand in it. */
    public static Attributes of(String name, Kind kind) {
      Permissions permissions =
          switch (kind) {
            case CODE -> Permissions.ALL;
            case CONSTANTS -> Permissions.READ_ONLY;
            case VARIABLES, ZEROS, DROPPED -> Permissions.DATA;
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
    return kind() == Kind.ZEROS || area.reservesOnly();
  }

  public boolean isTest() {
    return unit != null && unit.kind == Unit.Kind.TEST;
  }

  Section alignedTo(long multiple) {
    return new Section(name, attributes, area, unit, fixedStart, multiple);
  }
}
