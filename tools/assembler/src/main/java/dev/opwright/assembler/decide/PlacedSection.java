package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Section;
import java.util.ArrayList;
import java.util.List;

/** One object's part of a section, and where it lies. */
public final class PlacedSection {
  public final Section section;
  public final List<PlacedFragment> fragments = new ArrayList<>();
  public long start;

  /** The address after its highest cell. */
  public long end;

  /** Whether the program holds it: it is neither dropped nor swept. */
  public boolean live;

  PlacedSection(Section section) {
    this.section = section;
    this.live = section.kind() != Section.Kind.DROPPED;
  }
}
