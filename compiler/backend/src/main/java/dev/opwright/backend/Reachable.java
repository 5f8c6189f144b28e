package dev.opwright.backend;

import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.emit.InlineText;
import dev.opwright.backend.lower.FunctionLowering;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Alias;
import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The definitions that a program's roots lead to, with the functions among them lowered. */
final class Reachable {
  /** Also those that have no definition here. */
  final Set<String> names = new HashSet<>(List.of(DataWriter.ZEROED, DataWriter.END));

  final Map<String, WordFunction> lowered = new LinkedHashMap<>();
  final List<Data> data = new ArrayList<>();
  final List<Alias> aliases = new ArrayList<>();
  final List<InlineAssembly> texts = new ArrayList<>();

  private final PlannedProgram plan;
  private final Deque<String> pending = new ArrayDeque<>();

  Reachable(PlannedProgram plan, boolean isLinked) {
    this.plan = plan;
    if (plan.role.starts()) {
      names.add(PlannedProgram.ENTRY);
      add(
          FunctionLowering.entry(
              PlannedProgram.ENTRY,
              plan.platform.setsStack() ? plan.platform.stackTop() : OptionalLong.empty(),
              plan.selector,
              plan));
    }
    if (!plan.role.starts() || isLinked) {
      plan.exported.forEach(this::reach);
    }
    plan.offered().forEach(this::reach);
    plan.program.definitions().stream()
        .filter(it -> isKept(it.linkage()))
        .forEach(it -> reach(it.name()));
    lowerPending();
    if (plan.fillsByStores) {
      requireFillable(plan.role.starts());
      List<Data> ordered = DataFilling.ordered(data);
      data.clear();
      data.addAll(ordered);
      add(
          FunctionLowering.lower(
              new DataFilling(plan.selector, ordered).function(), plan.selector, plan));
      lowerPending();
    }
  }

  private static boolean isKept(Linkage linkage) {
    return !linkage.section().isEmpty()
        || linkage.is(Linkage.Attribute.USED)
        || linkage.exported() && linkage.is(Linkage.Attribute.INTERRUPT);
  }

  /** Data that lies apart from the code has its addresses and its contents from the compiler. */
  private void requireFillable(boolean starts) {
    for (Data each : data) {
      if (!each.linkage().section().isEmpty() || !starts && !each.isZeros()) {
        throw new Refusal(
            Diagnostic.ofBuild(
                IlCode.BAD_SECTION,
                "`$%s` %s, as data lies apart from the code here"
                    .formatted(
                        each.name(),
                        starts
                            ? "cannot have a section"
                            : "needs a program with `$main` to fill it")));
      }
    }
  }

  private void lowerPending() {
    while (pending.poll() instanceof String name) {
      switch (plan.definitionOf(name)) {
        case Function function -> add(FunctionLowering.lower(function, plan.selector, plan));
        case Data found -> {
          List<Data> group = plan.groups.with(found);
          // A group is written when its first member is reached, and has no references.
          data.addAll(group.getFirst().name().equals(name) ? group : List.of());
          reach(group.getFirst().name());
          found.forEachReference(this::reach);
        }
        case Alias alias -> {
          aliases.add(alias);
          alias.forEachReference(this::reach);
        }
        case InlineAssembly piece -> {
          texts.addAll(piece.linkage().is(Linkage.Attribute.USED) ? List.of(piece) : List.of());
          InlineText.words(piece.template()).filter(plan::defines).forEach(this::reach);
        }
        case null -> {} // Another source is to define it.
      }
    }
  }

  private void add(WordFunction function) {
    lowered.put(function.name(), function);
    plan.frames.note(function.name(), function.frame());
    function.symbols().forEach(this::reach);
  }

  private void reach(String name) {
    if (names.add(name)) {
      pending.add(name);
    }
  }
}
