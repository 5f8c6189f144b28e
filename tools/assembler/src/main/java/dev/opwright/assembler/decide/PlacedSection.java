package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import java.util.ArrayList;
import java.util.List;

/** One object's part of a section, and where it lies. */
public final class PlacedSection {
  public Section section;
  public final List<PlacedFragment> fragments = new ArrayList<>();
  public long start;

  /** The address after its highest cell. */
  public long end;

  /** Whether the program holds it: it is neither dropped nor swept. */
  public boolean live;

  /** Whether it stays even if nothing refers to it. */
  public boolean retained;

  /** How far from its address an output holds it, if a linker script says so. */
  public long loadDistance;

  PlacedSection(Section section) {
    this.section = section;
    this.live = section.kind() != Section.Kind.DROPPED;
    this.retained = section.attributes().retained();
  }

  /** Leaves it out of the program. */
  public void drop() {
    live = false;
    fragments.forEach(fragment -> fragment.dropped = true);
  }

  /** Makes constants of notes. */
  public void load() {
    section =
        new Section(
            section.name(),
            section.attributes().as(Section.Kind.CONSTANTS),
            section.area(),
            section.unit(),
            section.fixedStart(),
            section.alignment());
  }

  /** The file of its object. */
  public String file() {
    return fragments.isEmpty() ? "" : fragments.getFirst().object.file.id().name();
  }

  /** Whether it has bytes, or may get some. */
  public boolean takesRoom() {
    for (PlacedFragment it : fragments) {
      if (it.fragment.to() > it.fragment.from()
          || it.tail() != null
              && !(it.tail() instanceof Tail.Align)
              && !(it.tail() instanceof Tail.Fill fill && fill.count().equals(Expression.ZERO))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the running program's memory holds it. */
  public boolean isLoaded() {
    return live && section.kind().isLoaded();
  }
}
