package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Late;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.images.Symbol;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Gives the program the symbols that a script assigns or provides. */
final class ScriptSymbols {
  private final Script script;
  private final Layout layout;
  private final Values values;

  ScriptSymbols(Script script, Layout layout, Values values) {
    this.script = script;
    this.layout = layout;
    this.values = values;
  }

  /** Adds the assignments that do not count to {@code idle}. */
  void define(Set<Script.Step> idle) {
    var first = new LinkedHashMap<String, Script.Assignment>();
    var provided = new HashMap<String, Script.Assignment>();
    var wanted = new ArrayDeque<>(layout.options.roots().entry().lines().toList());
    script
        .allSteps()
        .forEach(
            step -> {
              if (step instanceof Script.Assignment it && it.provided()) {
                idle.add(it);
                provided.putIfAbsent(it.name(), it);
              } else {
                step.terms().stream()
                    .filter(Objects::nonNull)
                    .forEach(term -> term.forEachName(wanted::add));
                if (step instanceof Script.Assignment it && !it.name().equals(".")) {
                  first.putIfAbsent(it.name(), it);
                }
              }
            });
    layout.names.stream()
        .filter(it -> !it.isDefined() && it.outer == null)
        .forEach(it -> wanted.add(it.text()));
    while (wanted.poll() instanceof String name) {
      if (provided.remove(name) instanceof Script.Assignment it
          && !layout.exported.containsKey(name)
          && first.putIfAbsent(name, it) == null) {
        idle.remove(it);
        it.value().forEachName(wanted::add);
      }
    }
    var out =
        new ObjectBuilder(layout.processor, Arithmetic.EXACT, layout.regions, layout.findings);
    Set<Script.Step> outermost = Collections.newSetFromMap(new IdentityHashMap<>());
    outermost.addAll(script.steps());
    first.forEach(
        (name, it) -> {
          Binding binding = out.name(name);
          binding.value =
              new Late(
                  () ->
                      values
                          .symbols
                          .getOrDefault(
                              name, values.earlier.getOrDefault(name, Values.Value.number(0)))
                          .value());
          binding.linkage = it.hidden() ? Linkage.LOCAL : Linkage.GLOBAL;
          binding.kind = outermost.contains(it) ? Symbol.Kind.CONSTANT : Symbol.Kind.LABEL;
          values.replaced.put(
              name, layout.exported.get(name) instanceof Binding old ? old.value : null);
        });
    List<Binding> others = List.copyOf(layout.names);
    layout.add(out.build()).names.forEach(it -> layout.exported.put(it.text(), it));
    for (Binding name : others) {
      if (first.containsKey(name.text())
          && !name.hidden
          && (name.isDefined() ? name.isGlobal() : name.outer == null)) {
        name.value = null;
        name.outer = layout.exported.get(name.text());
      }
    }
  }
}
