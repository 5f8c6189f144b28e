package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the modules and libraries that nothing reaches from the program, KEEP or GLOBAL. */
final class Sweep {
  private final Layout layout;
  private final Deque<Unit> reached = new ArrayDeque<>();

  Sweep(Layout layout) {
    this.layout = layout;
  }

  void run() {
    var byName = new HashMap<String, List<Unit>>();
    var inner = new HashMap<Unit, List<Unit>>();
    layout.swept.addAll(layout.units.keySet());
    for (Unit unit : layout.units.keySet()) {
      byName.computeIfAbsent(unit.name, _ -> new ArrayList<>()).add(unit);
      if (layout.options.sweeps().contains(unit.kind)) {
        continue;
      } else if (unit.outer == null || unit.kind == Unit.Kind.TEST) {
        keep(unit);
      } else {
        inner.computeIfAbsent(unit.outer, _ -> new ArrayList<>()).add(unit);
      }
    }
    for (Request.Keep root : layout.requests(Request.Keep.class)) {
      List<Unit> named =
          root.exported() ? List.of() : byName.getOrDefault(root.place().toString(), List.of());
      named.forEach(this::keep);
      check(root, !named.isEmpty(), byName.keySet());
    }
    for (Binding name : layout.units.isEmpty() ? List.<Binding>of() : layout.names) {
      if (name.root || name.isGlobal()) {
        keep(name.resolved().unit);
      }
    }
    while (reached.poll() instanceof Unit unit) {
      layout
          .units
          .getOrDefault(unit, List.of())
          .forEach(name -> keep(layout.binding(name).resolved().unit));
      inner.getOrDefault(unit, List.of()).forEach(this::keep);
    }
    layout.sections.forEach(it -> it.live &= !layout.swept.contains(it.section.unit()));
  }

  private void check(Request.Keep root, boolean namesUnit, Set<String> units) {
    Binding name = layout.binding(root.name()).resolved();
    name.used = true;

    keep(name.unit);
    if (!name.isDefined() && !namesUnit) {
      var known = new ArrayList<>(units);
      layout.names.stream().filter(Binding::isDefined).forEach(it -> known.add(it.text()));
      String message =
          root.place().quoted()
              + " is to be "
              + (root.exported() ? "exported" : "kept")
              + ", but is not defined";
      layout.findings.add(
          root.place()
              .finding(AsmCode.UNKNOWN_NAME, message)
              .withHelp(Suggestions.didYouMean(name.text(), known)));
    }
  }

  private void keep(@Nullable Unit unit) {
    if (unit != null && layout.swept.remove(unit)) {
      reached.push(unit);
    }
  }
}
