package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.math.BigInteger;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What hosts, debuggers and test benches do with a machine, beyond its public API. */
public interface Controls {
  /** Each of a machine's address spaces is one. */
  interface Holder {
    Controls controls();
  }

  /** An action that is due at a cycle. With a line, it is known to change nothing else. */
  record Alarm(long cycle, long order, @Nullable Register line, Runnable action) {}

  /** For a place of at most 64 bits. */
  long get(Place place);

  void set(Place place, long value);

  BigInteger getWide(Place place);

  void setWide(Place place, BigInteger value);

  /** Runs code that is no instruction, with a value in local 0, and gives what is there after. */
  long execute(Behaviour code, long carried);

  /** An action that only drives one input line names it, so that a hopeless wait can end. */
  Alarm schedule(long cycle, @Nullable Register line, Runnable action);

  void cancel(Alarm alarm);

  /** Offers a trap to a handler before anything else, which gives whether it has taken it. */
  void offerTrap(String name, BooleanSupplier handler);

  /** Offers each fault to a handler before the description's hooks. One that takes it must jump. */
  void offerFaults(Predicate<Fault> handler);

  /** The number of alarms that are scheduled. */
  int alarms();

  /** Calls an action at a jump to itself that no interrupt can end. */
  void onDeadLoop(Runnable action);

  /** Null for a space that holds no registers. */
  @Nullable MappedRegisters registersIn(Space space);

  /** Lets the next step start even at a breakpoint. */
  void passBreakpoint();

  /** Lets {@link #pauseBefore} undo instructions, which slows the interpreter. */
  void setUndoable(boolean undoable);

  /** From a watch: ends the run as it was before this instruction or, failing that, after it. */
  void pauseBefore();

  /** Notes how far a position-independent program is from the addresses in its file. */
  void moved(long bias);

  long bias();

  /** From now on, takes no interrupt by itself. */
  void maskInterrupts();

  boolean isWaiting();

  /** Where execution goes after the next instruction, if that is in a delay slot. */
  OptionalLong delayedJump();

  /** Whether the next instruction must run before any interrupt. */
  boolean holdsInterrupts();

  /** The state itself, for a test bench that works by slots. */
  Core core();

  /** Zeroes the registers and the counter. */
  void clear();

  /** Drops all decoded and translated code, and sets when code is generated from now on. */
  void restartWith(Tuning tuning);

  /** The steps that have run as translated code. */
  long translatedSteps();

  int regions();
}
