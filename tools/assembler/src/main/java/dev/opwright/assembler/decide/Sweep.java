package dev.opwright.assembler.decide;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Settings;
import dev.opwright.assembler.program.Unit;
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
  private final Program program;
  private final Deque<Unit> reached = new ArrayDeque<>();

  private Sweep(Program program) {
    this.program = program;
  }

  static void run(Program program) {
    new Sweep(program).run();
  }

  private void run() {
    Settings settings = program.settings;
    var byName = new HashMap<String, List<Unit>>();
    for (Unit unit : program.units) {
      unit.swept = true;
      byName.computeIfAbsent(unit.name, _ -> new ArrayList<>()).add(unit);
    }
    for (Unit unit : program.units) {
      boolean sweepable =
          switch (unit.kind) {
            case MODULE -> settings.sweepModules;
            case LIBRARY -> settings.sweepLibraries;
            case TEST -> false;
          };
      if (!sweepable && (unit.outer == null || !unit.outer.swept || unit.kind == Unit.Kind.TEST)) {
        keep(unit);
      }
    }
    for (Program.Root root : program.roots) {
      List<Unit> named =
          root.exported() ? List.of() : byName.getOrDefault(root.place().toString(), List.of());
      named.forEach(this::keep);
      check(root, !named.isEmpty(), byName.keySet());
    }
    for (Name name : program.units.isEmpty() ? List.<Name>of() : program.names) {
      if (name.root || name.global) {
        keep(name.resolved().unit);
      }
    }
    followUses();
  }

  private void check(Program.Root root, boolean namesUnit, Set<String> units) {
    Name name = root.name().resolved();
    name.used = true;
    name.global |= root.exported();
    keep(name.unit);
    if (!name.isDefined() && !namesUnit) {
      var known = new ArrayList<>(units);
      program.names.stream().filter(Name::isDefined).forEach(it -> known.add(it.text));
      String message =
          root.place().quoted()
              + " is to be "
              + (root.exported() ? "exported" : "kept")
              + ", but is not defined";
      program.findings.add(
          root.place()
              .finding(AsmCode.UNKNOWN_NAME, message)
              .withHelp(Suggestions.didYouMean(name.text, known)));
    }
  }

  private void followUses() {
    var inner = new HashMap<Unit, List<Unit>>();
    for (Unit unit : program.units) {
      boolean sweepable =
          unit.kind == Unit.Kind.MODULE
              ? program.settings.sweepModules
              : program.settings.sweepLibraries;
      if (unit.outer != null && !sweepable) {
        inner.computeIfAbsent(unit.outer, _ -> new ArrayList<>()).add(unit);
      }
    }
    while (!reached.isEmpty()) {
      Unit unit = reached.pop();
      unit.uses.forEach(name -> keep(name.resolved().unit));
      inner.getOrDefault(unit, List.of()).forEach(this::keep);
    }
  }

  private void keep(@Nullable Unit unit) {
    if (unit != null && unit.swept) {
      unit.swept = false;
      reached.push(unit);
    }
  }
}
