package dev.opwright.il;

import java.util.List;

/**
 * Who sees a definition, and where it goes.
 *
 * @param common whether other modules may define the same zeroed data
 * @param section empty, or a section's name and perhaps its flags
 */
public record Linkage(boolean exported, boolean thread, boolean common, List<String> section) {
  public static final Linkage LOCAL = new Linkage(false, false, false, List.of());
  public static final Linkage EXPORTED = new Linkage(true, false, false, List.of());

  public Linkage {
    section = List.copyOf(section);
  }

  /** Empty if it has no section of its own. */
  public String sectionName() {
    return section.isEmpty() ? "" : section.getFirst();
  }
}
