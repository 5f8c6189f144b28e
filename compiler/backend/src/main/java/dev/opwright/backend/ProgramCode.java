package dev.opwright.backend;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.machine.CalleeClobbers;
import dev.opwright.backend.machine.CodeGenerator;
import dev.opwright.backend.machine.Interrupts;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Linkage;
import dev.opwright.il.opt.CallGraph;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The code of a program's reachable functions, and its order in each section. */
final class ProgramCode {
  /** Code that starts at a multiple of so many bytes. */
  record Stretch(int alignment, List<Line> lines) {}

  final CodeGenerator generator;

  /** By section; the usual one is first, and has no name. */
  final Map<List<String>, List<Stretch>> sections =
      new LinkedHashMap<>(Map.of(List.of(), new ArrayList<>()));

  /** The memory that the code itself needs: cells, and room for what handlers save. */
  final List<Data> variables = new ArrayList<>();

  private final PlannedProgram plan;
  private final Reachable reachable;
  private final CalleeClobbers clobbers;
  private final Map<String, CodeGenerator.Generated> generated = new HashMap<>();

  ProgramCode(PlannedProgram plan, Reachable reachable, boolean tailCalls) {
    this.plan = plan;
    this.reachable = reachable;
    clobbers =
        new CalleeClobbers(
            plan.target,
            plan.calls.isClosed() ? plan.calls.taken() : null,
            name ->
                plan.definitionOf(name) instanceof Definition it
                    && it.linkage().is(Linkage.Attribute.WEAK)
                    && it.linkage().exported());
    generator =
        new CodeGenerator(
            plan.selector,
            clobbers,
            plan.codeLimit - 1,
            Math.min(plan.dataLimit << plan.target.cellShift(), 1L << 30),
            tailCalls);
    generateAll();
  }

  Stream<Line> lines() {
    return sections.values().stream().flatMap(List::stream).flatMap(it -> it.lines.stream());
  }

  Map<String, List<Line>> byFunction() {
    var lines = new HashMap<String, List<Line>>();
    generated.forEach((name, own) -> lines.put(name, own.lines()));
    return lines;
  }

  /** Callees come first, so that their callers know what they change. */
  private void generateAll() {

    Set<String> pointed = CallGraph.addressTaken(plan.program);
    List<String> roots =
        Stream.concat(pointed.stream(), reachable.lowered.keySet().stream()).toList();
    for (String name :
        Graph.<String>postorder(
            roots,
            it ->
                reachable.lowered.get(it) instanceof WordFunction own ? own.symbols() : Set.of())) {
      if (reachable.lowered.get(name) instanceof WordFunction function) {
        generated.put(name, generator.generate(function, plan.stackCheck(name) == null));
      }
    }
    reachable.lowered.forEach(
        (name, function) -> place(function, Objects.requireNonNull(generated.get(name))));
    long far =
        plan.target.abi().cells() instanceof Abi.Cells cells
            ? Math.max(
                clobbers.cells() - cells.near(),
                plan.role.starts() ? StartUp.busyCells(plan.target) : 0)
            : 0;
    if (far > 0) {
      variables.add(zeros(Routes.CELLS, far * plan.target.abi().bytes()));
    }
  }

  private Data zeros(String name, long bytes) {
    return new Data(
        name,
        Linkage.LOCAL,
        Math.max(2, plan.target.abi().bytes()),
        List.of(new Data.Zeros(bytes)));
  }

  private void place(WordFunction function, CodeGenerator.Generated generated) {
    Linkage linkage =
        plan.definitionOf(function.name()) instanceof Function own ? own.linkage() : Linkage.LOCAL;
    variables.addAll(
        generated.savedBytes() == 0
            ? List.of()
            : List.of(zeros(function.name() + Interrupts.KEPT, generated.savedBytes())));
    List<Stretch> stretches =
        sections.computeIfAbsent(
            plan.separatesSections
                    && linkage.section().isEmpty()
                    && !function.name().equals(PlannedProgram.ENTRY)
                ? List.of(".text." + function.name())
                : linkage.section(),
            _ -> new ArrayList<>());
    // A register that points to a handler often keeps a mode in its lowest bits.
    boolean mayHandle =
        linkage.is(Linkage.Attribute.INTERRUPT) || linkage.is(Linkage.Attribute.NAKED);
    int alignment = Math.max(linkage.alignment(), mayHandle && plan.target.bits() >= 32 ? 4 : 1);
    if (stretches.isEmpty() || alignment > 1) {
      stretches.add(new Stretch(alignment, new ArrayList<>()));
    }
    List<Line> own = stretches.getLast().lines;
    own.addAll(generated.lines());
    if (plan.wantsLines() || plan.target.control().tag() != 0) {
      own.add(new Line.End(function.name()));
    }
    plan.guard.compiled(function.name(), generated.stackBytes(), function.symbols());
  }
}
