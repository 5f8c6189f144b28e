package dev.opwright.testing.vectors;

import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Finds which goals a set of vectors reaches, and which planted faults it catches. */
public final class VectorMeasure {
  private final Processor processor;
  private final Description description;
  private final VectorReport report = new VectorReport();
  private final SplittableRandom random = new SplittableRandom(0);
  private final Map<Form, Director> forms = new LinkedHashMap<>();
  private final List<Director> interrupts = new ArrayList<>();
  private final Set<String> probedHooks = new HashSet<>();
  private final Map<String, List<Behaviour>> readers = new HashMap<>();
  private Machine machine;
  private Controls controls;
  private long count;

  private VectorMeasure(Processor processor) {
    this.processor = processor;
    this.description = processor.description();
    this.machine = new Machine(processor, Engine.EVALUATOR);
    this.controls = Internals.of(machine);
    for (StepModel model : StepModel.ofInterrupts(processor, controls.core())) {
      interrupts.add(director(model));
    }
  }

  /** The vectors must pass, as {@link VectorRun} tells. */
  public static VectorReport of(Processor processor, List<Path> files) {
    var measure = new VectorMeasure(processor);
    files.forEach(file -> VectorFile.read(file, (vector, _) -> measure.add(vector)));
    var directors = new ArrayList<Director>();
    VectorMaker.inOrder(processor).forEach(form -> directors.add(measure.director(form)));
    directors.addAll(measure.interrupts);
    var impossible = new HashMap<Expr, Boolean>();
    for (Director director : directors) {
      director.add(director.model.hookProbes(measure.probedHooks::add));
      director.direct(impossible, VectorReport.Result.MISSED);
    }
    return measure.report;
  }

  private Director director(StepModel model) {
    var director = new Director(model, random, _ -> true, report);
    director.add(model.ownProbes(probedHooks));
    return director;
  }

  private Director director(Form form) {
    return forms.computeIfAbsent(
        form, _ -> director(new StepModel(processor, form, controls.core())));
  }

  private void add(Vector vector) {
    if (++count % VectorRun.PER_BENCH == 0) {
      machine = new Machine(processor, Engine.EVALUATOR);
      controls = Internals.of(machine);
    }
    controls.clear();
    vector.before().registers().forEach(machine::setWide);
    Map<Effects.Cell, Long> cells = cellsOf(vector.before());
    long address = machine.pc();
    long[] state = controls.core().state.clone();
    Instruction instruction = instruction(cells);
    cellsOf(vector.after()).keySet().forEach(cell -> cells.putIfAbsent(cell, 0L));
    Set<String> names = vector.after().registers().keySet();
    var given =
        new Given(
            cells,
            vector.ports(),
            names.stream()
                .flatMap(it -> readers.computeIfAbsent(it, this::reader).stream())
                .toList(),
            names.stream().anyMatch(description.state().counter().name()::equalsIgnoreCase),
            vector.delayed() != null,
            vector.cycles().isPresent());
    for (Director director : interrupts) {
      director.credit(director.model.sample(new long[0], address, state), given, probedHooks);
    }
    if (instruction == null) {
      report.illegalEncodings++;
    } else if (instruction.form().behaviour() != null) {
      Director director = director(instruction.form());
      director.credit(
          director.model.sample(instruction.fields(), address, state), given, probedHooks);
    }
  }

  private @Nullable Instruction instruction(Map<Effects.Cell, Long> cells) {
    var near = new HashMap<Long, Long>();
    cells.forEach(
        (cell, value) -> {
          long distance = cell.address() - machine.pc() & Type.mask(cell.memory().addressBits());
          if (cell.memory().equals(description.code()) && distance >>> Byte.SIZE == 0) {
            near.put(cell.address(), value);
          }
        });
    near.forEach(machine.memory()::write);
    Instruction instruction = machine.instructionAt(machine.pc());
    near.keySet().forEach(at -> machine.memory().write(at, 0));
    return instruction;
  }

  private List<Behaviour> reader(String name) {
    return processor.stateNames().find(name) instanceof Place place
        ? place.limbs().stream().map(limb -> limb.meaning().reading()).toList()
        : List.of();
  }

  private Map<Effects.Cell, Long> cellsOf(Vector.State state) {
    var cells = new HashMap<Effects.Cell, Long>();
    state
        .memories()
        .forEach(
            (key, values) -> {
              Memory memory = Objects.requireNonNull(Bench.memoryOf(key, description));
              values.forEach((at, value) -> cells.put(new Effects.Cell(memory, at), value));
            });
    return cells;
  }
}
