package dev.opwright.assembler.program;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Fragments that follow each other in one region. The source may leave it and come back. */
public final class Section {
  /** What a section holds, in the order in which sections are placed. */
  public enum Kind {
    CODE,
    CONSTANTS,
    VARIABLES,
    ZEROS,
    /** Notes for other tools, which are read and dropped. */
    DROPPED
  }

  public final String name;
  public final Kind kind;
  public final Area area;
  public final int cellBytes;
  public final @Nullable Unit unit;
  public final List<Fragment> fragments = new ArrayList<>();

  /** Where it starts, if it is the first in its region; the others follow. */
  public OptionalLong fixedStart = OptionalLong.empty();

  public long alignment = 1;
  public long start;

  /** The address after its highest cell. */
  public long end;

  public Section(String name, Kind kind, Area area, @Nullable Unit unit) {
    this.name = name;
    this.kind = kind;
    this.area = area;
    this.cellBytes = area.memory().cellBytes();
    this.unit = unit;
  }

  public boolean reservesOnly() {
    return kind == Kind.ZEROS || area.reservesOnly();
  }

  public boolean isTest() {
    return unit != null && unit.kind == Unit.Kind.TEST;
  }

  public boolean isLive() {
    return kind != Kind.DROPPED && (unit == null || !unit.swept);
  }
}
