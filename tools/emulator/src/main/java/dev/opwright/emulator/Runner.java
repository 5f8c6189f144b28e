package dev.opwright.emulator;

import dev.opwright.emulator.Outcome.Reason;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Execution;
import dev.opwright.emulator.engine.Fetcher;
import dev.opwright.emulator.engine.MappedRegisters;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.engine.Protection;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes a machine from step to step. It sees to all that is rare: limits, interrupts, traps,
 * delayed jumps, waiting and tracing. Runs of plain instructions go to the interpreter.
 */
final class Runner implements Controls {
  /** A chain of prefixes counts as a step at this length, so that a step limit ends it. */
  private static final int MAX_PREFIXES = 1 << 16;

  private final Core core;
  private final Engine engine;
  private final Description.Events events;
  private final long counterMask;
  private final Decodings decodings;
  private final Timers timers;
  private final Wakeups wakeups;
  private final Places places;

  /** The decoding that the step at hand began under. */
  private Decodings.Decoding decoding;

  private @Nullable Runnable deadLoop;
  private final Map<String, Runnable> trapHandlers = new HashMap<>();
  private final Map<String, BooleanSupplier> trapOffers = new HashMap<>();
  private Predicate<Fault> faultOffer = _ -> false;
  private final Map<Long, Runnable> intercepts = new HashMap<>();
  private final List<Consumer<String>> interruptListeners = new ArrayList<>();
  private final Set<Long> breakpoints = new HashSet<>();
  private final PriorityQueue<Alarm> alarms =
      new PriorityQueue<>(Comparator.comparingLong(Alarm::cycle).thenComparingLong(Alarm::order));
  private long alarmsSet;
  private @Nullable Tracer tracer;
  private final Execution.Listener writeListener =
      new Execution.Listener() {
        @Override
        public void wrote(Register register, int index, long value) {
          if (tracer != null) {
            tracer.wrote(register, index, value);
          }
        }

        @Override
        public void wrote(Memory memory, long address, int cells, long value) {
          if (tracer != null) {
            tracer.wrote(memory, address, cells, value);
          }
        }

        @Override
        public void loaded(Memory memory, long address, int cells, long value) {
          if (tracer != null) {
            tracer.loaded(memory, address, cells, value);
          }
        }
      };
  private @Nullable Reason stop;
  private int status;
  private boolean waiting;
  private boolean masked;

  /** Whether the wait is known to be able to end; only an alarm or the caller changes that. */
  private boolean wakeable;

  /** Whether the last instruction holds interrupts off until the next one has run. */
  private boolean holding;

  private int prefixes;
  private long bias;
  private OptionalLong delayedJump = OptionalLong.empty();
  private OptionalLong passedBreakpoint = OptionalLong.empty();

  /** Whether a handler or a device has moved the counter during this step. */
  private boolean redirected;

  Runner(Processor processor, Core core, Engine engine) {
    this.places = new Places(core, this);
    this.core = core;
    this.engine = engine;
    this.events = processor.description().events();
    this.counterMask = Type.mask(processor.description().state().counter().width());
    this.decodings =
        new Decodings(
            processor,
            core,
            op -> isSpecial(op.address) || (deadLoop != null && op.routine.loopCycles(op) > 0),
            engine == Engine.TRANSLATOR);
    this.decoding = decodings.current();
    this.timers = new Timers(core);
    this.wakeups = new Wakeups(core, timers, alarms);
    for (Space space : core.spaces) {
      space.listen(decodings);
    }

    core.attention = Core.RECHECK;
  }

  @Override
  public long get(Place place) {
    return places.get(place);
  }

  @Override
  public void set(Place place, long value) {
    places.set(place, value);
  }

  @Override
  public BigInteger getWide(Place place) {
    return places.getWide(place);
  }

  @Override
  public void setWide(Place place, BigInteger value) {
    places.setWide(place, value);
  }

  @Override
  public long translatedSteps() {
    return decodings.all.stream().mapToLong(it -> it.interpreter.translatedSteps).sum();
  }

  @Override
  public int regions() {
    return decodings.all.stream().mapToInt(it -> it.interpreter.regionsMade).sum();
  }

  @Override
  public void restartWith(Tuning tuning) {
    decodings.restartWith(tuning);
  }

  @Override
  public void onDeadLoop(Runnable action) {
    deadLoop = action;
    decodings.rearranged();
  }

  @Override
  public @Nullable MappedRegisters registersIn(Space space) {
    return core.registersIn(space);
  }

  @Override
  public Core core() {
    return core;
  }

  @Override
  public void maskInterrupts() {
    masked = true;
  }

  @Override
  public boolean isWaiting() {
    return waiting;
  }

  @Override
  public OptionalLong delayedJump() {
    return delayedJump;
  }

  @Override
  public boolean holdsInterrupts() {
    return prefixes > 0 || delayedJump.isPresent() || (holding && !waiting);
  }

  int status() {
    return status;
  }

  @Nullable Instruction instructionAt(long address) {
    return decodings.current().fetcher.instructionAt(address);
  }

  @Override
  public void clear() {
    core.clearRegisters();
    jump(0);
    core.attention |= Core.RECHECK;
  }

  void reset() {
    clear();
    Behaviour hook = events.hooks().get("reset");
    if (hook != null) {
      execute(hook, 0);
    }
  }

  void jump(long address) {
    core.pc = address & counterMask;
    core.attention = core.attention & Core.RECHECK | Core.OUTSIDE;
    redirected = true;
    waiting = false;
    holding = false;
    prefixes = 0;
    delayedJump = OptionalLong.empty();
  }

  @Override
  public long execute(Behaviour behaviour, long carried) {
    int before = core.attention;
    var execution = new Execution(core, writeTracer());
    long result = execution.runFor(behaviour, behaviour, carried);
    core.attention = before | core.attention & (Core.RECHECK | Core.OUTSIDE);
    if (execution.jumped()) {
      jump(execution.target());
    }
    return result;
  }

  void stop(Reason reason, int exitStatus) {
    if (stop != Reason.EXITED) {
      stop = reason;
      status = exitStatus;
    }
    core.attention |= Core.OUTSIDE;
  }

  void onTrap(String name, Runnable handler) {
    trapHandlers.put(name, handler);
  }

  @Override
  public void offerTrap(String name, BooleanSupplier handler) {
    trapOffers.put(name, handler);
  }

  @Override
  public void offerFaults(Predicate<Fault> handler) {
    faultOffer = handler;
  }

  @Override
  public void moved(long distance) {
    bias = distance;
  }

  @Override
  public long bias() {
    return bias;
  }

  void onInterrupt(Consumer<String> listener) {
    interruptListeners.add(listener);
  }

  void intercept(long address, Runnable handler) {
    intercepts.put(address, handler);
    decodings.forget(address);
  }

  void breakpoint(long address, boolean set) {
    if (set ? breakpoints.add(address) : breakpoints.remove(address)) {
      decodings.forget(address);
    }
  }

  @Override
  public void passBreakpoint() {
    passedBreakpoint = OptionalLong.of(core.pc);
  }

  private boolean isSpecial(long address) {
    return (!intercepts.isEmpty() && intercepts.containsKey(address))
        || (!breakpoints.isEmpty() && breakpoints.contains(address));
  }

  @Override
  public Alarm schedule(long cycle, @Nullable Register line, Runnable action) {
    var alarm = new Alarm(cycle, alarmsSet++, line, action);
    alarms.add(alarm);
    core.attention |= Core.OUTSIDE;
    return alarm;
  }

  @Override
  public int alarms() {
    return alarms.size();
  }

  @Override
  public void cancel(Alarm alarm) {
    alarms.removeIf(it -> it.order() == alarm.order());
  }

  @Override
  public void setUndoable(boolean undoable) {
    core.setUndoable(undoable);
    decodings.rearranged();
  }

  @Override
  public void pauseBefore() {
    core.undo();
    stop(Reason.PAUSED, 0);
  }

  void trace(@Nullable Tracer newTracer) {
    tracer = newTracer;
    core.writes = writeTracer();
    core.attention |= Core.OUTSIDE;
  }

  boolean tracesWrites() {
    return writeTracer() != null;
  }

  private Execution.@Nullable Listener writeTracer() {
    return tracer != null && tracer.seesWrites() ? writeListener : null;
  }

  /** Runs until a count reaches its limit or something else ends the run; may throw a fault. */
  Reason run(long stepLimit, long cycleLimit) {
    wakeable = false;
    try {
      while (true) {
        try {
          Reason reason = advance(stepLimit, cycleLimit);
          if (reason != null) {
            return reason;
          }
        } catch (Fault fault) {
          if (!recover(fault)) {
            throw fault;
          }
        }
      }
    } catch (Core.Undone _) {
      return Reason.PAUSED;
    } finally {
      core.dropCheckpoint();
      stop = null;
      core.attention &= Core.RECHECK;
    }
  }

  /** Lets the host or a hook take a fault, as one step. Gives whether one has jumped away. */
  private boolean recover(Fault fault) {
    core.dropCheckpoint();
    core.attention &= Core.RECHECK;
    redirected = false;
    if (faultOffer.test(fault)) {
      core.steps++;
      return true;
    }
    Fault.Access access = fault.access();
    Behaviour hook = access == null ? null : events.hooks().get(access.event);
    if (access == null || hook == null || !(core.traits.faultAddress() instanceof Register noted)) {
      return false;
    }
    long address = core.pc;
    long before = core.cycles;
    var execution = new Execution(core, writeTracer());
    execution.run(
        new Behaviour(
            List.of(
                new Stmt.Write(noted, Exprs.FALSE, Exprs.constant(noted.width(), fault.address()))),
            0),
        0);
    runAsStep(hook, execution);
    // Coming back to code that cannot be fetched would go on for ever.
    if (core.pc == address
        && !redirected
        && (access == Fault.Access.FETCH || !execution.jumped())) {
      core.steps--;
      core.cycles = before;
      return false;
    }
    if (tracer != null) {
      tracer.interrupted(address, access.event, core.cycles - before);
    }
    return true;
  }

  /** Makes some progress, or gives the reason why there is none to make. */
  private @Nullable Reason advance(long stepLimit, long cycleLimit) {
    if ((core.attention & Core.RECHECK) != 0) {
      timers.refresh();
    }
    while (prefixes == 0 && stop == null && nextAlarm() <= core.cycles) {
      wakeable = false;
      if (timers.next <= core.cycles) {
        execute(timers.take(), 0);
      } else {
        alarms.remove().action().run();
      }
      timers.refresh();
    }
    if (stop != null) {
      return stop;
    } else if (core.steps >= stepLimit) {
      return Reason.STEP_LIMIT;
    } else if (core.cycles >= cycleLimit && prefixes == 0) {
      return Reason.CYCLE_LIMIT;
    }
    core.attention &= Core.RECHECK;
    redirected = false;
    Protection protection = core.protection;
    if (protection != null && core.attention != 0) {
      protection.update();
    }
    boolean midway = holdsInterrupts();

    if (!midway && core.attention != 0 && takeInterrupt()) {
      return null;
    } else if (waiting) {
      return idle(cycleLimit) ? null : Reason.WAITING;
    }
    boolean special = isSpecial(core.pc);
    if (special
        && breakpoints.contains(core.pc)
        && !passedBreakpoint.equals(OptionalLong.of(core.pc))) {
      passBreakpoint();
      return Reason.BREAKPOINT;
    }
    passedBreakpoint = OptionalLong.empty();
    if (special && intercepted()) {
      return null;
    }
    decoding = decodings.current();
    decoding.code.trim();
    Op op = decoding.code.current(core.pc);
    if (op.special
        && !midway
        && deadLoop instanceof Runnable action
        && spin(op, action, stepLimit, cycleLimit)) {
      return null;
    } else if (protection != null && protection.isActive()) {
      protection.check(Fault.Access.FETCH, op.address, op.next - op.address & counterMask);
      stepOnce(op, op.routine.touchesMemory());
    } else if (midway || op.special || tracer != null || evaluates()) {
      stepOnce(op, false);
    } else {
      core.attention = 0;
      Op unfinished = decoding.interpreter.run(stepLimit, Math.min(cycleLimit, nextAlarm()));
      if (unfinished != null) {
        finish(unfinished, decoding.interpreter.target);
      }
    }
    return null;
  }

  /**
   * Takes all the turns of a jump to itself up to the next alarm at once, or tells that it is dead.
   */
  private boolean spin(Op op, Runnable ifDead, long stepLimit, long cycleLimit) {
    long each = op.routine.loopCycles(op);
    if (each == 0) {
      return false;
    } else if (nextAlarm() == Long.MAX_VALUE || !wakeups.arePossible()) {
      ifDead.run();
      return stop != null;
    } else if (tracer != null || core.paths != null || isSpecial(op.address)) {
      return false;
    }
    long turns =
        Math.min(
            stepLimit - core.steps,
            Math.ceilDiv(Math.min(cycleLimit, nextAlarm()) - core.cycles, each));
    core.steps += turns;
    core.cycles += turns * each;
    return true;
  }

  private boolean evaluates() {
    return engine == Engine.EVALUATOR || core.paths != null;
  }

  private long nextAlarm() {
    Alarm first = alarms.peek();
    return first == null ? timers.next : Math.min(timers.next, first.cycle());
  }

  private boolean intercepted() {
    long address = core.pc;
    long before = core.cycles;
    Runnable handler = intercepts.get(address);
    if (handler != null) {
      handler.run();
    }
    if (redirected && tracer != null) {
      tracer.intercepted(address, core.cycles - before);
    }
    core.steps += redirected ? 1 : 0;
    return redirected || stop != null;
  }

  private void stepOnce(Op op, boolean checked) {
    boolean inSlot = delayedJump.isPresent();
    op.runs++;
    if (tracer != null) {
      tracer.starting();
    }
    long before = core.cycles;
    Execution.Listener writes = writeTracer();
    boolean plainly = checked || evaluates() || writes != null;
    finish(op, plainly ? op.routine.evaluate(core, op, writes) : op.handler.run(core, op));
    if (inSlot) {
      // A region takes a delayed jump to be made by the instruction in its slot.
      Op landing = decoding.code.find(core.pc);
      if (landing != null) {
        op.jumpTo(core.pc, decoding.code);
      }
    }
    if (tracer != null) {
      tracer.executed(op.address, op.instruction(), core.cycles - before);
    }
  }

  /** Completes the step of an instruction whose behaviour has run and goes on at a target. */
  private void finish(Op op, long target) {
    core.dropCheckpoint();
    long next = (core.attention & Core.TRAP) != 0 ? trap(op.address, op.next, target) : target;
    if (redirected) {
      core.steps++;
      return;
    }
    int asked = core.attention;
    if ((asked & Core.PREFIX) != 0 && ++prefixes < MAX_PREFIXES) {
      core.pc = next;
      return;
    }
    if (delayedJump.isPresent() && next == op.next) {
      next = delayedJump.getAsLong();
    }
    core.pc = next;
    settle(asked);
  }

  /** Counts a step, and acts on the controls that its behaviour asked for. */
  private void settle(int asked) {
    boolean delays = (asked & Core.DELAY) != 0;
    boolean skips = (asked & Core.SKIP) != 0;
    if (skips) {
      Fetcher fetcher = decodings.current().fetcher;
      long after = fetcher.after(core.pc);
      core.cycles += fetcher.skipCycles(core.pc, after);
      core.pc = delays ? core.delayedTarget : after;
    }
    delayedJump = delays && !skips ? OptionalLong.of(core.delayedTarget) : OptionalLong.empty();
    waiting = (asked & Core.WAIT) != 0;
    holding = (asked & Core.HOLD) != 0;
    prefixes = 0;
    core.steps++;
  }

  /** Hands a trap to the host or to its hook, and gives the address at which execution goes on. */
  private long trap(long address, long next, long target) {
    long result = target;
    // A hook may trap in turn. More traps than hooks means that they go round in a circle.
    for (int depth = 0; (core.attention & Core.TRAP) != 0; depth++) {
      core.attention &= ~Core.TRAP;
      String name = core.trap;
      if (trapOffers.get(name) instanceof BooleanSupplier offer && offer.getAsBoolean()) {
        served(name);
        continue;
      }
      Runnable handler = trapHandlers.get(core.trap);
      Behaviour hook = events.hooks().get(core.trap);
      if (handler != null) {
        handler.run();
        served(name);
      } else if (hook != null && depth < events.hooks().size()) {
        var execution = new Execution(core, new long[0], address, next, writeTracer());
        execution.runFor(hook, hook, 0);
        result = execution.jumped() ? execution.target() : result;
        // A program that has set no handler learns more from the trap than from the failed fetch.
        if (execution.jumped() && result == 0 && !core.code().isMapped(0) && !isSpecial(0)) {
          throw unhandled(name, false);
        }
      } else {
        throw unhandled(core.trap, hook != null);
      }
    }
    return result;
  }

  private void served(String trap) {
    if (tracer != null) {
      tracer.served(trap);
    }
  }

  private Fault unhandled(String name, boolean endless) {
    if (endless) {
      return new Fault(Fault.Kind.UNHANDLED_TRAP, "the trap `" + name + "` raises itself", null);
    } else if (name.equals("illegal")) {
      Space space = core.code();
      int cells = (int) (decoding.fetcher.after(core.pc) - core.pc & counterMask);
      String bytes = HexFormat.ofDelimiter(" ").formatHex(space.readBytes(core.pc, cells));
      return new Fault(Fault.Kind.ILLEGAL, "illegal instruction (" + bytes + ")", null);
    }
    return new Fault(
        Fault.Kind.UNHANDLED_TRAP,
        "nothing takes the trap `" + name + "`",
        "choose a host that takes it, or add `on " + name + " { ... }` to the description");
  }

  private boolean takeInterrupt() {
    var execution = new Execution(core, writeTracer());
    for (Description.Interrupt interrupt : events.interrupts()) {
      if (!masked && execution.value(interrupt.condition()) != 0) {
        long address = core.pc;
        long before = core.cycles;
        waiting = false;
        wakeable = false;
        if (tracer != null) {
          tracer.starting();
        }
        runAsStep(interrupt.behaviour(), execution);
        interruptListeners.forEach(listener -> listener.accept(interrupt.name()));
        if (tracer != null) {
          tracer.interrupted(address, interrupt.name(), core.cycles - before);
        }
        return true;
      }
    }
    core.attention &= ~Core.RECHECK;
    return false;
  }

  /** Runs code between instructions as one step, which takes at least a cycle. */
  private void runAsStep(Behaviour behaviour, Execution execution) {
    long before = core.cycles;
    execution.runFor(behaviour, behaviour, 0);
    long next = trap(core.pc, core.pc, execution.target());
    core.pc = redirected ? core.pc : next;
    core.cycles = Math.max(core.cycles, before + 1);
    settle(core.attention);
  }

  /** Lets time pass while the processor waits. Returns false if nothing would ever happen. */
  private boolean idle(long cycleLimit) {
    long until = Math.min(cycleLimit, nextAlarm());
    wakeable =
        until != Long.MAX_VALUE
            && (wakeable || cycleLimit != Long.MAX_VALUE || wakeups.arePossible());
    if (!wakeable) {
      return false;
    }
    long address = core.pc;
    long before = core.cycles;
    Behaviour hook = events.hooks().get("idle");
    if (hook == null) {
      core.cycles = until;
      core.steps++;
    } else {
      runAsStep(hook, new Execution(core, writeTracer()));
      waiting = !redirected;
    }
    if (tracer != null) {
      tracer.waited(address, core.cycles - before);
    }
    return true;
  }
}
