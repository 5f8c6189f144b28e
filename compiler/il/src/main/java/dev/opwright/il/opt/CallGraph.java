package dev.opwright.il.opt;

import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Which definitions mention which. */
public final class CallGraph {
  private CallGraph() {}

  /** The functions in use, each after those that it mentions, cycles aside. */
  public static List<Function> calleesFirst(Program program) {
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

  /** The symbols that a definition mentions. */
  public static Set<String> mentionedBy(Definition definition) {
    var symbols = new LinkedHashSet<String>();
    definition.forEachReference(symbols::add);
    return symbols;
  }

  /** The symbols that are mentioned other than as a callee. */
  public static Set<String> addressTaken(Program program) {
    var mentions = new LinkedHashMap<String, Integer>();
    program
        .definitions()
        .forEach(it -> it.forEachReference(name -> mentions.merge(name, 1, Integer::sum)));
    program.functions().stream()
        .flatMap(Function::calls)
        .forEach(
            call -> {
              if (call.callee() instanceof Value.Global callee) {
                mentions.computeIfPresent(
                    callee.name(), (_, count) -> count > 1 ? count - 1 : null);
              }
            });
    return mentions.keySet();
  }

  private static List<Definition> postorder(List<Definition> definitions) {
    var byName = new HashMap<String, Definition>();
    var roots = new ArrayList<String>();
    for (Definition definition : definitions) {
      byName.put(definition.name(), definition);
      if (definition.linkage().isRoot() || definition.name().equals("main")) {
        roots.add(definition.name());
      }
    }
    return Graph.<String>postorder(
            roots,
            name -> byName.get(name) instanceof Definition found ? mentionedBy(found) : Set.of())
        .stream()
        .map(byName::get)
        .filter(Objects::nonNull)
        .toList();
  }
}
