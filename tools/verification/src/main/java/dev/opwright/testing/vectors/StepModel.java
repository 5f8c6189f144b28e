package dev.opwright.testing.vectors;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One form's whole step as a single piece of code, with the hooks of its traps written in. */
final class StepModel {
  /** Random vectors use few pages, since a machine keeps each one that it has used. */
  private static final int ADDRESS_BITS = 20;

  /** For an interrupt, the instruction that it comes before. */
  final Form form;

  /** Null for an instruction. */
  final Description.@Nullable Interrupt interrupt;

  final Description description;
  final List<Stmt> body;

  /** The body without the hooks. */
  final List<Stmt> own;

  /** An instruction is at a multiple of this, below {@link #addressLimit}. */
  final long unit;

  final long addressLimit;
  final long alignment;

  /** The body with {@link Effects#VISIT} and {@link Effects#SOURCE} written in. */
  final List<Stmt> marked;

  /** The statements that visits count. */
  final List<Stmt> sites = new ArrayList<>();

  /** The input lines and peripherals' registers in the code. A vector that uses one lists all. */
  final Set<Register> outside = new LinkedHashSet<>();

  /** That no timer runs, and no other interrupt is taken instead. */
  final Expr undisturbed;

  private final Processor processor;
  private final Map<String, List<Stmt>> hooks = new TreeMap<>();
  private final List<Integer> widths = new ArrayList<>();
  private final int locals;
  private final List<Register> unlisted;
  private final List<Register> neverListed;
  private final Map<Effects.Cell, Place> mapped = new HashMap<>();

  StepModel(Processor processor, Form form, Core core) {
    this(processor, form, null, core);
  }

  private StepModel(
      Processor processor, Form form, Description.@Nullable Interrupt interrupt, Core core) {
    this.processor = processor;
    this.form = form;
    this.interrupt = interrupt;
    this.description = processor.description();
    Behaviour step = core.stepOf(Objects.requireNonNull(form.behaviour()));
    step = interrupt == null ? step : before(step, interrupt);
    Map<String, Behaviour> all = description.events().hooks();
    own = step.body();
    locals = all.values().stream().mapToInt(Behaviour::locals).reduce(step.locals(), Math::max);
    collectHooks(own);
    body = inlined(own, hooks);
    for (int slot = 0; slot < form.operandCount(); slot++) {
      widths.add(form.operand(slot).width());
    }
    var visited = new TreeMap<String, List<Stmt>>();
    hooks.forEach((name, hook) -> visited.put(name, withVisits(hook)));
    marked = Stmt.flatMap(inlined(withVisits(own), visited), this::withSource);
    for (Stmt stmt : sites) {
      stmt.inputs().forEach(this::noteOutside);
      if (stmt instanceof Stmt.Write write && isOutside(write.register())) {
        outside.add(write.register());
      }
    }
    undisturbed = undisturbed();
    for (Mapping mapping : description.state().mappings()) {
      if (mapping.cells() == 1) {
        mapped.put(new Effects.Cell(mapping.memory(), mapping.address()), mapping.place());
      }
    }
    unlisted = description.state().registers().stream().filter(it -> !isListed(it)).toList();
    neverListed = unlisted.stream().filter(it -> !outside.contains(it)).toList();
    alignment = core.traits.alignment();
    unit = unit(description);
    addressLimit = addressLimit(description, form.cells());
  }

  /** A model for each interrupt, before the simplest instruction that there is. */
  static List<StepModel> ofInterrupts(Processor processor, Core core) {
    return processor.description().events().interrupts().stream()
        .flatMap(
            interrupt ->
                processor.forms().stream()
                    .filter(it -> it.behaviour() != null && Exprs.is(it.guard(), 1))
                    .min(Comparator.comparingInt(StepModel::intricacy))
                    .map(form -> new StepModel(processor, form, interrupt, core))
                    .stream())
        .toList();
  }

  private static int intricacy(Form form) {
    return Stmt.all(Objects.requireNonNull(form.behaviour()).body()).stream()
            .mapToInt(it -> it instanceof Stmt.Cycles ? 0 : it instanceof Stmt.Write ? 2 : 16)
            .sum()
        + (form.mayBeShadowed() ? 1 : 0);
  }

  /** In an interrupt's code both addresses are the counter, and it takes at least a cycle. */
  private static Behaviour before(Behaviour step, Description.Interrupt interrupt) {
    UnaryOperator<Expr> here =
        leaf -> leaf instanceof Expr.Address(int width, _) ? new Expr.Address(width, false) : leaf;
    List<Stmt> code =
        Stmt.flatMap(
            interrupt.behaviour().body(),
            stmt -> List.of(stmt.mapInputs(input -> Formulas.substitute(input, here))));
    List<Stmt> start =
        List.of(new Stmt.Jump(here.apply(new Expr.Address(Long.SIZE, false)), false));
    boolean jumps = code.stream().anyMatch(Stmt.Jump.class::isInstance);
    code = jumps ? code : Probe.join(start, code);
    if (Stmt.all(code).stream().noneMatch(Stmt.Cycles.class::isInstance)) {
      code = Probe.join(List.of(new Stmt.Cycles(Exprs.TRUE)), code);
    }
    return new Behaviour(
        List.of(new Stmt.If(interrupt.condition(), code, step.body())),
        Math.max(step.locals(), interrupt.behaviour().locals()));
  }

  /** What the report calls it. */
  String title() {
    return interrupt == null ? form.toString() : "interrupt " + interrupt.name();
  }

  private void noteOutside(Expr expr) {
    if (expr instanceof Expr.Read read && isOutside(read.register())) {
      outside.add(read.register());
    }
    expr.children().forEach(this::noteOutside);
  }

  private Expr undisturbed() {
    Expr quiet = Exprs.TRUE;
    Expr taken = Exprs.FALSE;
    for (Description.Interrupt other : description.events().interrupts()) {
      if (interrupt != null && other.name().equals(interrupt.name())) {
        taken = other.condition();
      } else {
        quiet = Exprs.and(quiet, Exprs.binary(BinaryOp.OR, taken, Exprs.not(other.condition())));
      }
    }
    for (Description.Timer timer : description.events().timers()) {
      quiet = Exprs.and(quiet, Exprs.not(timer.condition()));
    }
    return quiet;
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

  boolean hasHooks() {
    return !hooks.isEmpty();
  }

  private String nameOf(int slot) {
    return form.variant().slots().get(slot).name();
  }

  /** Its goals and faults, with those of the step hook if that is not yet among the probed. */
  List<Probe> ownProbes(Set<String> probed) {
    List<Stmt> leftOut = List.of();
    if (interrupt != null) {
      leftOut = ((Stmt.If) own.getFirst()).otherwise();
    } else if (description.events().hooks().get("step") instanceof Behaviour hook
        && !probed.add("step")) {
      leftOut = hook.body();
    }
    var probes = new ArrayList<>(Goals.of(own, leftOut, this::nameOf));
    probes.addAll(Faults.of(own, leftOut, this::nameOf));
    if (interrupt != null) {
      Set<Stmt> instruction = Collections.newSetFromMap(new IdentityHashMap<>());
      instruction.addAll(Stmt.all(leftOut));
      probes.removeIf(probe -> instruction.contains(probe.site()));
    }
    probes.replaceAll(probe -> probe.withHooks(inlined(probe.body(), hooks)));
    return probes;
  }

  /** The goals and faults of each of its hooks that is wanted. */
  List<Probe> hookProbes(Predicate<String> wanted) {
    IntFunction<String> names = this::nameOf;
    var probes = new ArrayList<Probe>();
    hooks.forEach(
        (name, hook) -> {
          if (wanted.test(name)) {
            var inHook = new ArrayList<>(Goals.of(hook, List.of(), names));
            inHook.addAll(Faults.of(hook, List.of(), names));
            for (Probe probe : inHook) {
              var changed = new HashMap<>(hooks);
              changed.put(name, probe.body());
              Supplier<String> text = () -> "on " + name + ": " + probe.text().get();
              probes.add(
                  new Probe(
                      probe.kind(), text, probe.site(), probe.needs(), inlined(own, changed)));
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

  static boolean isOutside(Register register) {
    return register.kind() == Register.Kind.INPUT || register.kind() == Register.Kind.DEVICE;
  }

  /** Whether every vector gives a register its value. */
  static boolean isListed(Register register) {
    return register.kind() == Register.Kind.VISIBLE || register.kind() == Register.Kind.HIDDEN;
  }

  static long[] randomState(Description description, SplittableRandom random) {
    long[] state = new long[description.state().slots()];
    // Several narrow values in wide registers, such as boxed floats, seldom meet by chance.
    boolean narrow = random.nextInt(4) == 0;
    for (Register register : description.state().registers()) {
      for (int index = 0; index < register.count() && isListed(register); index++) {
        Long wired = register.hardwired().get(index);
        state[register.firstSlot() + index] =
            wired != null
                ? wired
                : narrow && register.width() == Long.SIZE
                    ? -1L << Integer.SIZE | Sample.value(random, Integer.SIZE)
                    : Sample.value(random, register.width());
      }
    }
    return state;
  }

  Sample random(SplittableRandom random) {
    long[] inputs = widths.stream().mapToLong(width -> Sample.value(random, width)).toArray();
    long limit = addressLimit >>> ADDRESS_BITS == 0 ? addressLimit : 1L << ADDRESS_BITS;
    return new Sample(inputs, random.nextLong(limit) & -unit, randomState(description, random));
  }

  /** The same, with values for the lines and peripherals too. */
  Sample randomWithOutside(SplittableRandom random) {
    Sample sample = random(random);
    for (Register register : outside) {
      for (int index = 0; index < register.count(); index++) {
        sample.state()[register.firstSlot() + index] = Sample.value(random, register.width());
      }
    }
    return sample;
  }

  /** A sample whose loads find what a {@link Given} says. */
  Sample sample(long[] fields, long address, long[] state) {
    return new Sample(Arrays.copyOf(fields, widths.size()), address, state);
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
   * @param visitor is called before each statement that runs
   */
  @Nullable Effects run(Sample sample, BiConsumer<Stmt, Effects> visitor) {
    if (!decodes(sample)) {
      return null;
    }
    Effects effects = run(start(sample), visitor);
    if (effects.cells.keySet().stream().anyMatch(cell -> isCode(cell, sample))) {
      effects = run(withCode(sample), visitor);
    }
    if (!effects.usesOutside) {
      for (Register register : outside) {
        int slot = register.firstSlot();
        Arrays.fill(sample.state(), slot, slot + register.count(), 0);
        Arrays.fill(effects.state, slot, slot + register.count(), 0);
      }
    } else if (!outside.isEmpty() && start(sample).value(undisturbed) == 0) {
      return null;
    }
    for (Effects.Cell cell : effects.cells.keySet()) {
      if (description.state().mappings().stream()
          .anyMatch(it -> it.holds(cell.memory(), cell.address()))) {
        return null;
      }
    }
    return effects.target % alignment == 0 ? effects : null;
  }

  private boolean isCode(Effects.Cell cell, Sample sample) {
    return cell.memory().index() == description.code().index()
        && Long.compareUnsigned(cell.address() - sample.address(), form.cells()) < 0;
  }

  /** For a step that touches the instruction's own cells. */
  private Effects withCode(Sample sample) {
    Effects effects = start(sample);
    Memory code = description.code();
    byte[] bytes = form.toBytes(sample.inputs());
    for (int at = 0; at < bytes.length; at++) {
      int within = at % code.cellBytes();
      int shift = Byte.SIZE * (code.bigEndian() ? code.cellBytes() - 1 - within : within);
      effects.cells.merge(
          new Effects.Cell(code, sample.address() + at / code.cellBytes()),
          Byte.toUnsignedLong(bytes[at]) << shift,
          Long::sum);
    }
    return effects;
  }

  /** What the step of a vector from a file does; null if that is another interrupt. */
  @Nullable Effects run(Sample sample, Given given, BiConsumer<Stmt, Effects> visitor) {
    Effects effects = start(sample);
    effects.give(given);
    return effects.value(undisturbed) == 0 ? null : run(effects, visitor);
  }

  private Effects run(Effects effects, BiConsumer<Stmt, Effects> visitor) {
    effects.visitor = site -> visitor.accept(sites.get(site), effects);
    effects.run(new Behaviour(marked, locals), 0);
    return effects;
  }

  /** Whether the vector of a run reaches a goal, or catches a fault. */
  boolean meets(Probe probe, Effects original) {
    var effects = new Effects(original.sample, next(original.sample), mapped, original);
    effects.run(new Behaviour(probe.body(), locals), 0);
    return probe.kind() == Probe.Kind.FAULT
        ? effects.differsFrom(original, original.usesOutside ? neverListed : unlisted)
        : Probe.REACHED.name().equals(effects.trap);
  }
}
