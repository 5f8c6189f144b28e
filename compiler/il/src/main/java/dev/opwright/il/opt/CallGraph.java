package dev.opwright.il.opt;

import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which definitions mention which. */
final class CallGraph {
  private record Visit(Definition definition, boolean leaving) {}

  private CallGraph() {}

  /** The functions in use, each after those that it mentions, cycles aside. */
  static List<Function> calleesFirst(Program program) {
    return postorder(program.definitions()).stream()
        .filter(Function.class::isInstance)
        .map(Function.class::cast)
        .toList();
  }

  static List<Definition> withoutUnused(List<Definition> definitions) {
    Set<String> used = new HashSet<>();
    postorder(definitions).forEach(definition -> used.add(definition.name()));
    return definitions.stream().filter(definition -> used.contains(definition.name())).toList();
  }

  private static List<Definition> postorder(List<Definition> definitions) {
    var unvisited = new HashMap<String, Definition>();
    var pending = new ArrayDeque<Visit>();
    for (Definition definition : definitions) {
      unvisited.put(definition.name(), definition);
      var linkage = definition.linkage();
      if (linkage.exported()
          || linkage.common()
          || !linkage.section().isEmpty()
          || definition.name().equals("main")) {
        pending.add(new Visit(definition, false));
      }
    }
    var order = new ArrayList<Definition>();
    while (pending.poll() instanceof Visit(Definition definition, boolean leaving)) {
      if (leaving) {
        order.add(definition);
      } else if (unvisited.remove(definition.name()) != null) {
        pending.push(new Visit(definition, true));
        definition.forEachReference(
            symbol -> {
              if (unvisited.get(symbol) instanceof Definition next) {
                pending.push(new Visit(next, false));
              }
            });
      }
    }
    return order;
  }
}
