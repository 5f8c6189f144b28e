package dev.opwright.runtime;

import dev.opwright.il.Alias;
import dev.opwright.il.Definition;
import dev.opwright.il.Program;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What some parts of a program export, and what they leave to the rest. */
public record OutsideSymbols(Set<String> defined, Set<String> needed) {
  public static final OutsideSymbols NONE = new OutsideSymbols(Set.of(), Set.of());

  /** The same with some modules added. A weak reference needs nothing. */
  OutsideSymbols with(Collection<Program> modules) {
    var exported = new HashSet<>(defined);
    var used = new LinkedHashSet<>(needed);
    for (Program module : modules) {
      var own = new HashSet<String>();
      for (Definition definition : module.definitions()) {
        own.add(definition.name());
        if ((definition.linkage().exported() || definition.linkage().common())
            && !(definition instanceof Alias alias && alias.target() == null)) {
          exported.add(definition.name());
        }
      }
      for (Definition definition : module.definitions()) {
        definition.forEachReference(
            name -> {
              if (!own.contains(name)) {
                used.add(name);
              }
            });
      }
    }
    used.removeAll(exported);
    return new OutsideSymbols(exported, used);
  }

  static OutsideSymbols of(Program module) {
    return NONE.with(List.of(module));
  }
}
