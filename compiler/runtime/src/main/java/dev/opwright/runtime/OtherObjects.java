package dev.opwright.runtime;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The objects, assembly sources and scripts that compiled code is linked with.
 *
 * @param defined the global names that they define
 * @param needed those that they use and leave undefined, but for weak ones
 * @param mentioned all global names that they define or use in any way
 * @param sections the names of their sections
 * @param entry the name at which the program starts
 */
public record OtherObjects(
    Set<String> defined,
    Set<String> needed,
    Set<String> mentioned,
    Set<String> sections,
    List<Unit> units,
    String entry) {
  /** One object: all its symbols, the local ones too, and those that it leaves undefined. */
  public record Unit(Set<String> symbols, Set<String> needed) {}

  /** Adds what these objects may ask of {@code printf} and {@code scanf}. */
  void addFormatNeeds(Set<Need> needs) {
    var unknown = new HashSet<String>();
    for (Unit unit : units) {
      FormatUse.noted(unit.symbols)
          .ifPresentOrElse(needs::addAll, () -> unknown.addAll(unit.needed));
    }
    if (unknown.stream().anyMatch(FormatUse::takesFormat)) {
      needs.addAll(Need.OF_FORMATS);
    } else if (needs.contains(Need.CALLERS_TYPES)
        && unknown.stream().anyMatch(it -> !it.equals("main") && !it.startsWith("_"))) {
      needs.addAll(List.of(Need.REALS, Need.LONG_DOUBLE, Need.LONG_LONG));
    }
  }

  boolean hasSection(String start) {
    return sections.stream().anyMatch(it -> it.equals(start) || it.startsWith(start + "."));
  }
}
