package dev.opwright.testing.vectors;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.Device;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.engine.Traits;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.Processor;
import dev.opwright.isa.StateNames;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes one step on a real machine, and notes it as a vector. */
final class Recorder {
  /** Cells that are given after an instruction that looks at the next one. */
  private static final int FOLLOWING = 8;

  private static final String ILLEGAL = "illegal";

  private final Description description;
  private final SplittableRandom random;
  private final Machine machine;
  private final Controls controls;
  private final Processor processor;
  private final List<Place> always;

  /** What the present vector lists. */
  private final List<Place> places = new ArrayList<>();

  private Set<Register> outside = Set.of();
  private @Nullable String interrupted;
  private final Set<Form> known = new HashSet<>();
  private final Map<String, Map<Long, Long>> before = new TreeMap<>();
  private final Map<String, Map<Long, Long>> after = new TreeMap<>();
  private final List<Vector.PortAccess> ports = new ArrayList<>();

  /** What gives the cells and the ports their values; without it they are random. */
  private @Nullable Effects plan;

  private @Nullable String raised;

  /** Whether the step has reached a peripheral, whose state no vector lists. */
  private boolean usesDevice;

  Recorder(Processor processor, SplittableRandom random) {
    this.description = processor.description();
    this.random = random;
    this.machine = new Machine(processor, Engine.EVALUATOR);
    this.controls = Internals.of(machine);
    this.processor = processor;
    this.always = ListedState.complete(processor);
    machine.onInterrupt(name -> interrupted = name);
    for (Mapping mapping : description.state().mappings()) {
      if (mapping.isOfDevice()) {
        ((Space) machine.memory(mapping.memory().name()))
            .watch(
                new Space.Watch(
                    mapping.address(), mapping.last(), true, true, _ -> usesDevice = true));
      }
    }
    noteTraps(List.of(new Stmt.Trap(ILLEGAL), Traits.UNALIGNED));
    description.events().hooks().values().forEach(hook -> noteTraps(hook.body()));
    description.events().interrupts().forEach(it -> noteTraps(it.behaviour().body()));
  }

  Core core() {
    return controls.core();
  }

  private void noteTraps(List<Stmt> body) {
    for (Stmt stmt : Stmt.all(body)) {
      if (stmt instanceof Stmt.Trap(String name)) {
        controls.offerTrap(
            name,
            () -> {
              raised = name;
              return false;
            });
      }
    }
  }

  /**
   * Gives null if the step cannot be a vector.
   *
   * @param form what the bytes must decode as; null for an illegal encoding
   */
  @Nullable Vector record(@Nullable Form form, byte[] bytes, Sample sample) {
    plan = null;
    outside = Set.of();
    return step(form, bytes, sample);
  }

  /** The same for a step that a model has foreseen. */
  @Nullable Vector record(StepModel model, Effects planned) {
    plan = planned;
    outside = planned.usesOutside ? model.outside : Set.of();
    return step(model.form, model.form.toBytes(planned.sample.inputs()), planned.sample);
  }

  private @Nullable Vector step(@Nullable Form form, byte[] bytes, Sample sample) {
    if (form != null && known.add(form)) {
      noteTraps(core().stepOf(Objects.requireNonNull(form.behaviour())).body());
    }
    before.clear();
    after.clear();
    ports.clear();
    interrupted = null;
    raised = null;
    usesDevice = false;
    for (Memory memory : description.state().memories()) {
      machine.memory(memory.name()).attach(0, Type.mask(memory.addressBits()), new Cells(memory));
    }
    setRegisters(sample);
    Set<Long> code = place(form, bytes, sample.address());
    // The state decides the modes, and so what the bytes are.
    Instruction instruction = machine.instructionAt(machine.pc());
    if ((instruction == null ? null : instruction.form()) != form) {
      return null;
    }
    Map<String, BigInteger> registers = registers();
    long start = machine.cycles();
    Outcome outcome = machine.step();
    code.forEach(at -> cells(after, description.code()).put(at, machine.memory().read(at)));
    boolean traps = outcome.fault() != null;
    // After a jump to a misaligned address the fault comes a step later than on hardware.
    if ((traps && (raised == null || description.events().hooks().containsKey(raised)))
        || usesDevice
        || machine.pc() % core().traits.alignment() != 0) {
      return null;
    }
    String name =
        instruction == null ? ILLEGAL + " " + HexFormat.of().formatHex(bytes) : instruction.text();
    return new Vector(
        interrupted == null ? name : "interrupt " + interrupted,
        new Vector.State(registers, before),
        new Vector.State(registers(), after),
        traps ? OptionalLong.empty() : OptionalLong.of(outcome.cycles() - start),
        ports,
        traps ? raised : null,
        traps || !mayDelay(form) ? null : new Vector.Delayed(controls.delayedJump()));
  }

  private static boolean mayDelay(@Nullable Form form) {
    return form != null
        && Stmt.all(Objects.requireNonNull(form.behaviour()).body()).stream()
            .anyMatch(stmt -> stmt instanceof Stmt.Jump jump && jump.delayed());
  }

  /** Goes by way of the names, as the reader of the vector will. */
  private void setRegisters(Sample sample) {
    controls.clear();
    places.clear();
    places.addAll(always);
    StateNames names = processor.stateNames();
    for (Register register : outside) {
      for (int index = 0; index < register.count(); index++) {
        places.add(Objects.requireNonNull(names.find(names.nameOf(register, index))));
      }
    }
    // A name may be that of a view, whose code sets other registers too.
    places
        .subList(always.size(), places.size())
        .sort(Comparator.comparing(it -> it.register() != null));
    for (Register register : description.state().registers()) {
      if (StepModel.isListed(register) || outside.contains(register)) {
        int slot = register.firstSlot();
        System.arraycopy(sample.state(), slot, core().state, slot, register.count());
      }
    }
    List<BigInteger> values = places.stream().map(controls::getWide).toList();
    controls.clear();
    for (int at = 0; at < places.size(); at++) {
      controls.setWide(places.get(at), values.get(at));
    }
  }

  /** Whether the last step has ended as foreseen. */
  boolean agreesWith(Effects effects) {
    for (Register register : description.state().registers()) {
      int from = register.firstSlot();
      int to = from + register.count();
      if ((StepModel.isListed(register) || outside.contains(register))
          && !core().traits.counters().contains(register)
          && !Arrays.equals(core().state, from, to, effects.state, from, to)) {
        return false;
      }
    }
    return effects.skips || effects.trap != null || machine.pc() == effects.target;
  }

  /** Puts the instruction in RAM, with the counter at it, and gives the addresses of its cells. */
  private Set<Long> place(@Nullable Form form, byte[] bytes, long address) {
    Memory memory = description.code();
    boolean looksOn =
        form == null
            || form.variant().origin().fallback()
            || Stmt.all(Objects.requireNonNull(form.behaviour()).body()).stream()
                .anyMatch(stmt -> stmt == Stmt.Control.SKIP || stmt == Stmt.Control.PREFIX);
    int own = bytes.length / memory.cellBytes();
    long mask = Type.mask(memory.addressBits());
    AddressSpace space = machine.memory();
    var placed = new LinkedHashMap<Long, Long>();
    int count = own + (looksOn ? FOLLOWING : 0);
    for (int at = 0; at < count; at++) {
      long cell = address + at & mask;
      space.ram(cell, cell);
      if (at >= own) {
        space.write(cell, first(memory, cell));
      }
    }
    space.writeBytes(address, bytes);
    for (int at = 0; at < count; at++) {
      placed.put(address + at & mask, space.read(address + at & mask));
    }
    cells(before, memory).putAll(placed);
    machine.jump(address);
    return placed.keySet();
  }

  private long first(Memory memory, long address) {
    Long planned = plan == null ? null : plan.cells.get(new Effects.Cell(memory, address));
    return planned != null ? planned : Sample.value(random, memory.cellBits());
  }

  private Map<String, BigInteger> registers() {
    var values =
        new LinkedHashMap<>(
            Map.of(description.state().counter().name(), Limbs.unsigned(machine.pc())));
    places.forEach(place -> values.put(place.name(), controls.getWide(place)));
    return values;
  }

  private Map<Long, Long> cells(Map<String, Map<Long, Long>> state, Memory memory) {
    String key =
        memory.equals(Bench.memoryOf(Vector.RAM, description)) ? Vector.RAM : memory.name();
    return state.computeIfAbsent(key, _ -> new TreeMap<>(Long::compareUnsigned));
  }

  /** Stands for a whole space: a cell gets its value when it is first touched. */
  private final class Cells implements Device {
    private final Memory memory;

    Cells(Memory memory) {
      this.memory = memory;
    }

    private long touch(long address) {
      long first = cells(before, memory).computeIfAbsent(address, _ -> first(memory, address));
      return cells(after, memory).computeIfAbsent(address, _ -> first);
    }

    @Override
    public long read(long address, int cells) {
      long value = 0;
      if (memory.ports()) {
        value =
            plan != null && ports.size() < plan.ports.size()
                ? plan.ports.get(ports.size()).value()
                : Sample.value(random, cells * memory.cellBits());
        ports.add(new Vector.PortAccess(address, value, false));
      }
      for (int at = 0; at < cells && !memory.ports(); at++) {
        value |=
            touch(address + at & Type.mask(memory.addressBits()))
                << Effects.shift(memory, at, cells);
      }
      return value;
    }

    @Override
    public void write(long address, int cells, long value) {
      if (memory.ports()) {
        ports.add(new Vector.PortAccess(address, value, true));
      }
      for (int at = 0; at < cells && !memory.ports(); at++) {
        long cell = address + at & Type.mask(memory.addressBits());
        touch(cell);
        cells(after, memory)
            .put(cell, value >>> Effects.shift(memory, at, cells) & Type.mask(memory.cellBits()));
      }
    }
  }
}
