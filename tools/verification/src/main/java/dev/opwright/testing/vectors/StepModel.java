package dev.opwright.testing.vectors;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One form's whole step as a single piece of code, with the hooks of its traps written in. */
final class StepModel {
  /** Random vectors use few pages, since a machine keeps each one that it has used. */
  private static final int ADDRESS_BITS = 20;

  final Form form;
  final Description description;
  final List<Stmt> body;

  /** The body without the hooks. */
  final List<Stmt> own;

  /** An instruction is at a multiple of this, below {@link #addressLimit}. */
  final long unit;

  final long addressLimit;
  final long alignment;

  private final Processor processor;
  private final Map<String, List<Stmt>> hooks = new TreeMap<>();
  private final List<Integer> widths = new ArrayList<>();
  private final List<Stmt> marked;
  private final List<Stmt> sites = new ArrayList<>();
  private final int locals;
  private final List<Register> unlisted;
  private final Map<Effects.Cell, Place> mapped = new HashMap<>();

  StepModel(Processor processor, Form form, Core core) {
    this.processor = processor;
    this.form = form;
    this.description = processor.description();
    Behaviour step = core.stepOf(Objects.requireNonNull(form.behaviour()));
    Map<String, Behaviour> all = description.events().hooks();
    own = step.body();
    locals = all.values().stream().mapToInt(Behaviour::locals).reduce(step.locals(), Math::max);
    collectHooks(own);
    body = inlined(own, hooks);
    for (int slot = 0; slot < form.operandCount(); slot++) {
      widths.add(form.operand(slot).width());
    }
    marked = Stmt.flatMap(inlined(withVisits(own), hooks), this::withSource);
    for (Mapping mapping : description.state().mappings()) {
      if (mapping.cells() == 1) {
        mapped.put(new Effects.Cell(mapping.memory(), mapping.address()), mapping.place());
      }
    }
    unlisted = description.state().registers().stream().filter(it -> !isListed(it)).toList();
    alignment = core.traits.alignment();
    unit = unit(description);
    addressLimit = addressLimit(description, form.cells());
  }

  static long unit(Description description) {
    return Math.max(
        description.section("emulator").number("alignment").orElse(1),
        Integer.highestOneBit(
            description.instructions().unitBits() / description.code().cellBits()));
  }

  static long addressLimit(Description description, int cells) {
    int bits = Math.min(description.code().addressBits(), description.state().counter().width());
    return bits < 32 ? Math.max(1, Type.mask(bits) - cells) : Type.mask(bits) - cells;
  }

  /** A register that no description has, at a negative slot. */
  static Register scratch(int slot, int width) {
    return new Register("scratch", width, 1, false, slot, Map.of(), Register.Kind.HIDDEN);
  }

  private List<Stmt> withVisits(List<Stmt> block) {
    var result = new ArrayList<Stmt>();
    for (Stmt stmt : block) {
      result.add(new Stmt.Write(Effects.VISIT, Exprs.FALSE, Exprs.constant(32, sites.size())));
      sites.add(stmt);
      result.add(
          stmt instanceof Stmt.If(var condition, var then, var otherwise)
              ? new Stmt.If(condition, withVisits(then), withVisits(otherwise))
              : stmt);
    }
    return result;
  }

  private List<Stmt> withSource(Stmt stmt) {
    if (!(stmt instanceof Stmt.Load load)) {
      return List.of(stmt);
    }
    widths.add(load.local().width());
    return List.of(
        new Stmt.Write(Effects.SOURCE, Exprs.FALSE, Exprs.constant(32, widths.size() - 1)), stmt);
  }

  private void collectHooks(List<Stmt> block) {
    for (Stmt stmt : Stmt.all(block)) {
      if (stmt instanceof Stmt.Trap(String name)
          && description.events().hooks().get(name) instanceof Behaviour hook
          && hooks.put(name, hook.body()) == null) {
        collectHooks(hook.body());
      }
    }
  }

  private static List<Stmt> inlined(List<Stmt> block, Map<String, List<Stmt>> hooks) {
    return hooks.isEmpty()
        ? block
        : Stmt.flatMap(
            block,
            stmt -> {
              if (stmt instanceof Stmt.Trap(String name) && hooks.containsKey(name)) {
                var others = new HashMap<>(hooks);
                List<Stmt> hook = Objects.requireNonNull(others.remove(name));
                return Probe.join(inlined(hook, others), List.of(Stmt.Control.STOP));
              }
              return List.of(stmt);
            });
  }

  /** Its goals and faults, and those of each hook that is not yet among the {@code probed}. */
  List<Probe> probes(Set<String> probed) {
    IntFunction<String> names = slot -> form.variant().slots().get(slot).name();
    List<Stmt> leftOut =
        description.events().hooks().get("step") instanceof Behaviour hook && !probed.add("step")
            ? hook.body()
            : List.of();
    var probes = new ArrayList<Probe>();
    Stream.concat(Goals.of(own, leftOut, names).stream(), Faults.of(own, leftOut, names).stream())
        .forEach(probe -> probes.add(probe.withHooks(inlined(probe.body(), hooks))));
    hooks.forEach(
        (name, hook) -> {
          if (probed.add(name)) {
            var inHook = new ArrayList<>(Goals.of(hook, List.of(), names));
            inHook.addAll(Faults.of(hook, List.of(), names));
            for (Probe probe : inHook) {
              var changed = new HashMap<>(hooks);
              changed.put(name, probe.body());
              Supplier<String> text = () -> "on " + name + ": " + probe.text().get();
              probes.add(new Probe(probe.kind(), text, null, probe.needs(), inlined(own, changed)));
            }
          }
        });
    return probes;
  }

  /** For each load of the code, with or without hooks, the input that gives its value. */
  List<Integer> loadInputs(boolean bare) {
    var inputs = new ArrayList<Integer>();
    int next = form.operandCount();
    for (Stmt stmt : Stmt.all(bare ? own : body)) {
      if (stmt instanceof Stmt.Load) {
        inputs.add(next++);
      } else if (bare && stmt instanceof Stmt.Trap) {
        List<Stmt> hook = Stmt.all(inlined(List.of(stmt), hooks));
        next += (int) hook.stream().filter(Stmt.Load.class::isInstance).count();
      }
    }
    return inputs;
  }

  /** Whether a vector gives a register its value. Lines and peripherals stay at zero. */
  static boolean isListed(Register register) {
    return register.kind() == Register.Kind.VISIBLE || register.kind() == Register.Kind.HIDDEN;
  }

  static long[] randomState(Description description, SplittableRandom random) {
    long[] state = new long[description.state().slots()];
    for (Register register : description.state().registers()) {
      for (int index = 0; index < register.count() && isListed(register); index++) {
        Long wired = register.hardwired().get(index);
        state[register.firstSlot() + index] =
            wired != null ? wired : Sample.value(random, register.width());
      }
    }
    return state;
  }

  Sample random(SplittableRandom random) {
    long[] inputs = widths.stream().mapToLong(width -> Sample.value(random, width)).toArray();
    long limit = addressLimit >>> ADDRESS_BITS == 0 ? addressLimit : 1L << ADDRESS_BITS;
    return new Sample(inputs, random.nextLong(limit) & -unit, randomState(description, random));
  }

  /** An evaluator of formulas over a sample as it is. */
  Effects start(Sample sample) {
    return new Effects(sample, next(sample), mapped, null);
  }

  private long next(Sample sample) {
    return sample.address() + form.cells() & Type.mask(description.state().counter().width());
  }

  /** Whether the sample's fields, in its modes, are an instruction of this form. */
  boolean decodes(Sample sample) {
    if (!form.allows(sample.inputs())) {
      return false;
    } else if (!form.mayBeShadowed() && description.modes().isEmpty()) {
      return true;
    }
    byte[] bytes = form.toBytes(sample.inputs());
    int setting = description.modes().setting(start(sample)::value);
    return processor.decoder(setting).form(bytes, 0, bytes.length) == form;
  }

  /**
   * What the step does; null if the sample is no plain case of it.
   *
   * @param visitor is called before each statement of the instruction's own code that runs
   */
  @Nullable Effects run(Sample sample, BiConsumer<Stmt, Effects> visitor) {
    if (!decodes(sample)) {
      return null;
    }
    Effects effects = start(sample);
    effects.visitor = site -> visitor.accept(sites.get(site), effects);
    effects.run(new Behaviour(marked, locals), 0);
    for (Effects.Cell cell : effects.cells.keySet()) {
      boolean isCode =
          cell.memory().equals(description.code())
              && Long.compareUnsigned(cell.address() - sample.address(), form.cells()) < 0;
      if (isCode
          || description.state().mappings().stream()
              .anyMatch(it -> it.holds(cell.memory(), cell.address()))) {
        return null;
      }
    }
    return effects.target % alignment == 0 ? effects : null;
  }

  /** Whether the vector of a run reaches a goal, or catches a fault. */
  boolean meets(Probe probe, Effects original) {
    var effects = new Effects(original.sample, next(original.sample), mapped, original);
    effects.run(new Behaviour(probe.body(), locals), 0);
    return probe.kind() == Probe.Kind.FAULT
        ? effects.differsFrom(original, unlisted)
        : Probe.REACHED.name().equals(effects.trap);
  }
}
