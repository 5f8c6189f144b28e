package dev.opwright.emulator;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.jvm.HandlerEmitter;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.MappedImages;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.dwarf.LineTable;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private @Nullable List<Place> listed;

  public Machine(Processor processor) {
    this(processor, Engine.TRANSLATOR);
  }

  public Machine(Processor processor, Engine engine) {
    this.processor = processor;
    Description description = processor.description();
    Space[] spaces =
        description.state().memories().stream()
            .map(it -> new GuestSpace(it, this))
            .toArray(Space[]::new);
    this.core =
        new Core(
            description,
            spaces,
            TraitsReader.read(description),
            (behaviour, own) -> HandlerEmitter.generate(behaviour, own));
    this.runner = new Runner(processor, core, engine);
  }

  public Processor processor() {
    return processor;
  }

  /** The memory that holds the code. */
  public AddressSpace memory() {
    return (GuestSpace) core.code();
  }

  /** A memory or port space, by its name in the description. */
  public AddressSpace memory(String name) {
    for (Space space : core.spaces) {
      if (space.memory().name().equalsIgnoreCase(name)) {
        return (GuestSpace) space;
      }
    }
    throw new IllegalArgumentException(processor.description().name() + " has no memory " + name);
  }

  /**
   * Copies an image to its load addresses, in the code memory or where the address map says, takes
   * over its symbols and lines, and puts the counter at its start.
   *
   * @throws Refusal if it does not fit the memory
   */
  public void load(Image given) {
    Map<Memory, Image> parts = MappedImages.split(given, processor.description());
    parts.forEach((memory, part) -> core.spaces[memory.index()].load(part));
    Image image = Objects.requireNonNull(parts.get(processor.description().code()));
    image.symbols().forEach(symbols::add);
    if (!image.notes().isEmpty()) {
      symbols.addLines(LineTable.of(image));
    }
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
    return isCounter(name) ? pc() : runner.get(narrow(name));
  }

  /** Assigns the low bits of a value. Setting an input line is how an interrupt is raised. */
  public void set(String name, long value) {
    if (isCounter(name)) {
      jump(value);
    } else {
      runner.set(narrow(name), value);
    }
  }

  /** As {@link #get}, at any width. The number is not negative. */
  public BigInteger getWide(String name) {
    return isCounter(name) ? Limbs.unsigned(pc()) : runner.getWide(place(name));
  }

  /** As {@link #set}, at any width. */
  public void setWide(String name, BigInteger value) {
    if (isCounter(name)) {
      jump(value.longValue());
    } else {
      runner.setWide(place(name), value);
    }
  }

  private Place narrow(String name) {
    Place place = place(name);
    if (place.width() > Long.SIZE) {
      throw new IllegalArgumentException(name + " has over 64 bits; use getWide and setWide");
    }
    return place;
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

  /**
   * The counter and the registers that are not hidden, in declared order. One of over 64 bits is in
   * parts, such as {@code v0[127..64]}.
   */
  public Map<String, Long> registers() {
    var values = new LinkedHashMap<String, Long>();
    values.put(processor.description().state().counter().name(), pc());
    if (listed == null) {
      listed = ListedState.of(processor);
    }
    for (Place place : listed) {
      List<Place> limbs = place.limbs();
      BigInteger whole = runner.getWide(place);
      for (int at = 0; at < limbs.size(); at++) {
        values.put(limbs.get(at).name(), Limbs.of(whole, at));
      }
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
      String where = symbols.locate(pc()) + (instruction == null ? "" : ": " + instruction.text());
      Diagnostic finding =
          Diagnostic.ofBuild(
                  EmulatorCode.valueOf(fault.kind().name()), fault.getMessage() + ", at " + where)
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

  Controls controls() {
    return runner;
  }
}
