package dev.opwright.emulator;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Runner;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Loader;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Place;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A processor with its state and its memories. It starts with every register and cell at zero. One
 * thread at a time may use it.
 *
 * <p>A step is one instruction with its prefixes, the taking of an interrupt, or one turn of
 * waiting. An instruction whose description gives no cycles takes one.
 */
public final class Machine {
  private final Processor processor;
  private final Core core;
  private final Runner runner;
  private final Symbols symbols = new Symbols();
  private final Map<Place, Integer> slots = new IdentityHashMap<>();
  private final Map<Place, Behaviour> readers = new IdentityHashMap<>();
  private final Map<Place, Behaviour> writers = new IdentityHashMap<>();

  public Machine(Processor processor) {
    this(processor, Engine.TRANSLATOR);
  }

  public Machine(Processor processor, Engine engine) {
    this(processor, engine, Tuning.USUAL);
  }

  /** For Opwright's own tests and tools; it is no part of the public API. */
  public Machine(Processor processor, Engine engine, Tuning tuning) {
    this.processor = processor;
    this.core = new Core(processor.description());
    this.runner = new Runner(processor, core, engine, tuning);
  }

  public Processor processor() {
    return processor;
  }

  /** The memory that holds the code. */
  public AddressSpace memory() {
    return core.code();
  }

  /** A memory or port space, by its name in the description. */
  public AddressSpace memory(String name) {
    for (Space space : core.spaces) {
      if (space.memory().name().equalsIgnoreCase(name)) {
        return space;
      }
    }
    throw new IllegalArgumentException(processor.description().name() + " has no memory " + name);
  }

  /**
   * Copies an image into the code memory, at its load addresses, takes over its symbols, and puts
   * the counter at its start.
   *
   * @throws Refusal if it does not fit the memory
   */
  public void load(Image image) {
    Loader.load(image, core.code());
    image.symbols().forEach(symbols::add);
    jump(image.start());
  }

  public Symbols symbols() {
    return symbols;
  }

  /** Zeroes the registers and the counter, and runs {@code on reset}. Memories and counts stay. */
  public void reset() {
    runner.reset();
  }

  public long pc() {
    return core.pc;
  }

  /** Moves the counter, which also ends a wait and cancels a delayed jump. */
  public void jump(long address) {
    runner.jump(address);
  }

  /** Whether {@link #get(String)} knows a name. */
  public boolean has(String name) {
    return isCounter(name) || processor.stateNames().find(name) != null;
  }

  /** A register, a view, an input line or the counter, by any of its names and in any case. */
  public long get(String name) {
    return isCounter(name) ? pc() : get(place(name));
  }

  /** Assigns the low bits of a value. Setting an input line is how an interrupt is raised. */
  public void set(String name, long value) {
    if (isCounter(name)) {
      jump(value);
    } else {
      set(place(name), value);
    }
  }

  public long get(Place place) {
    int slot = slotOf(place);
    if (slot >= 0) {
      return core.state[slot] & Type.mask(place.width());
    }
    return runner.execute(readers.computeIfAbsent(place, it -> it.meaning().reading()), 0);
  }

  public void set(Place place, long value) {
    Behaviour writing = writers.computeIfAbsent(place, it -> it.meaning().writing());
    if (writing == null) {
      throw new IllegalArgumentException(place.name() + " cannot be assigned");
    }
    int slot = slotOf(place);
    if (slot >= 0 && !runner.tracesWrites()) {
      core.state[slot] = value & Type.mask(place.width());
    } else {
      runner.execute(writing, value & Type.mask(place.width()));
    }
  }

  private int slotOf(Place place) {
    Integer known = slots.get(place);
    return known != null ? known : slots.computeIfAbsent(place, this::plainSlot);
  }

  /** The slot of a register that is only storage, or -1. Hosts use those for each system call. */
  private int plainSlot(Place place) {
    Expr.Read read = place.register();
    Behaviour writing = place.meaning().writing();
    return read != null
            && read.index() instanceof Expr.Const(_, long index)
            && index < read.register().count()
            && !read.register().hardwired().containsKey((int) index)
            && !core.isSensitive(read.register())
            && !core.isCounter(read.register())
            && writing != null
            && writing
                .body()
                .equals(
                    List.of(
                        new Stmt.Write(
                            read.register(), read.index(), new Expr.Local(0, place.width()))))
        ? read.register().firstSlot() + (int) index
        : -1;
  }

  /** Runs code from a section of the description, outside any instruction. It may jump. */
  public void execute(Behaviour code) {
    runner.execute(code, 0);
  }

  private boolean isCounter(String name) {
    return processor.description().state().counter().name().equalsIgnoreCase(name);
  }

  private Place place(String name) {
    Place place = processor.stateNames().find(name);
    if (place == null) {
      throw new IllegalArgumentException(processor.description().name() + " has no state " + name);
    }
    return place;
  }

  /** The counter and the registers that are not hidden, in declared order. */
  public Map<String, Long> registers() {
    var values = new LinkedHashMap<String, Long>();
    values.put(processor.description().state().counter().name(), pc());
    for (Place place : ListedState.of(processor)) {
      values.put(place.name(), get(place));
    }
    return values;
  }

  /** The instruction at an address, or null if none decodes there. */
  public @Nullable Instruction instructionAt(long address) {
    return runner.instructionAt(address);
  }

  public long steps() {
    return core.steps;
  }

  public long cycles() {
    return core.cycles;
  }

  /** Takes one step, even at a breakpoint. */
  public Outcome step() {
    runner.passBreakpoint();
    return run(1);
  }

  /** Runs until something ends the run. */
  public Outcome run() {
    return run(Long.MAX_VALUE);
  }

  public Outcome run(long maxSteps) {
    return run(maxSteps, Long.MAX_VALUE);
  }

  /** Runs until at least so many more cycles have passed. */
  public Outcome runCycles(long cycles) {
    return run(Long.MAX_VALUE, cycles);
  }

  /** Runs until either limit is reached; both count from now. */
  public Outcome run(long maxSteps, long maxCycles) {
    try {
      Outcome.Reason reason =
          runner.run(later(core.steps, maxSteps), later(core.cycles, maxCycles));
      int status = reason == Outcome.Reason.EXITED ? runner.status() : 0;
      return new Outcome(reason, status, core.steps, core.cycles, null);
    } catch (Fault fault) {
      Instruction instruction = instructionAt(pc());
      String where =
          symbols.describe(pc()) + (instruction == null ? "" : ": " + instruction.text());
      Diagnostic finding =
          Diagnostic.ofBuild(fault.code(), fault.getMessage() + ", at " + where)
              .withHelp(fault.help());
      return new Outcome(Outcome.Reason.FAULT, 1, core.steps, core.cycles, finding);
    }
  }

  private static long later(long now, long more) {
    return more > Long.MAX_VALUE - now ? Long.MAX_VALUE : now + more;
  }

  /** From a device or a handler: ends the run with an exit status, after this instruction. */
  public void exit(int status) {
    runner.stop(Outcome.Reason.EXITED, status);
  }

  /** From a device or a handler: ends the run after this instruction. */
  public void pause() {
    runner.stop(Outcome.Reason.PAUSED, 0);
  }

  /**
   * Takes a trap in place of the description's hook. In the handler the counter is that of the
   * trapping instruction; unless the handler jumps, execution goes on after it.
   */
  public void onTrap(String name, Runnable handler) {
    runner.onTrap(name, handler);
  }

  /** Tells a listener the name of each interrupt that the processor has taken. */
  public void onInterrupt(Consumer<String> listener) {
    runner.onInterrupt(listener);
  }

  /**
   * Calls a handler whenever the counter reaches an address. If it jumps or ends the run, the
   * instruction there is not executed.
   */
  public void intercept(long address, Runnable handler) {
    runner.intercept(address, handler);
  }

  /** Makes runs end before the instruction at an address. The next run then passes it. */
  public void addBreakpoint(long address) {
    runner.breakpoint(address, true);
  }

  public void removeBreakpoint(long address) {
    runner.breakpoint(address, false);
  }

  /** Calls an action once, between instructions, as soon as the count of cycles reaches a value. */
  public void schedule(long cycle, Runnable action) {
    runner.schedule(cycle, null, action);
  }

  /** Sets the tracer, or with null removes it. */
  public void trace(@Nullable Tracer tracer) {
    runner.trace(tracer);
  }

  /** The engine's own controls, for Opwright's tools. They are no part of the public API. */
  public Runner internals() {
    return runner;
  }
}
