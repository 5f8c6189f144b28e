package dev.opwright.il.link;

import dev.opwright.il.Alias;
import dev.opwright.il.Definition;
import dev.opwright.il.Linkage;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts targets in place of aliases, so that the optimiser may take two symbols to differ. */
final class Aliases {
  private Aliases() {}

  /** Afterwards only weak aliases are mentioned, and no alias names another. */
  static List<Definition> resolved(List<Definition> definitions) {
    var targets = new HashMap<String, String>();
    for (Definition definition : definitions) {
      if (definition instanceof Alias(String name, _, String target) && target != null) {
        targets.put(name, target);
      }
    }
    if (targets.isEmpty()) {
      return definitions;
    }
    // A circle of aliases ends the walk where it closes, at a name that nothing defines.
    targets.replaceAll(
        (_, first) -> {
          String last = first;
          for (int step = 0; step < targets.size() && targets.containsKey(last); step++) {
            last = targets.getOrDefault(last, last);
          }
          return last;
        });
    Set<String> weak =
        definitions.stream()
            .filter(it -> it.linkage().is(Linkage.Attribute.WEAK))
            .map(Definition::name)
            .collect(Collectors.toSet());
    return definitions.stream()
        .map(
            it ->
                it instanceof Alias(String name, Linkage linkage, _)
                    ? new Alias(name, linkage, targets.get(name))
                    : it.rename(
                        name -> weak.contains(name) ? name : targets.getOrDefault(name, name)))
        .toList();
  }
}
