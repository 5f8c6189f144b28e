package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.state.Register;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What instructions work on. Generated code reads and writes these fields directly. */
public final class Core {
  /** A register that an interrupt, a timer or a mode depends on has changed. */
  public static final int RECHECK = 1;

  /** The instruction has set {@link #delayedTarget}. */
  public static final int DELAY = 2;

  public static final int SKIP = 4;
  public static final int WAIT = 8;
  public static final int PREFIX = 16;

  /** The instruction has set {@link #trap}. */
  public static final int TRAP = 32;

  /** Something outside the instruction has changed, such as the schedule or the code. */
  public static final int OUTSIDE = 64;

  /** No interrupt may be taken before the next instruction. */
  public static final int HOLD = 128;

  /** Every register at its slot, zero-extended; one of exactly 32 bits may be sign-extended. */
  public final long[] state;

  public final Space[] spaces;

  public long pc;
  public long steps;
  public long cycles;

  /** What must be seen to before the next instruction; the constants above. */
  public int attention;

  /** While regions run, what they may still use; see {@link Cost}. */
  public int fuel;

  /** After so many runs of a form, it gets a handler. */
  public int warm;

  public long delayedTarget;
  public String trap = "";

  public final Traits traits;

  /** Null if the description has none. */
  public final @Nullable Protection protection;

  final Handler.Generator generator;

  /** Ends an instruction that has been undone. */
  public static final class Undone extends RuntimeException {
    private Undone() {
      super(null, null, false, false);
    }
  }

  /** The cycles that the cycle counters have taken in. They catch up only when they are used. */
  public long counted;

  /** While instructions can be undone: the registers and counts before the present one. */
  private long @Nullable [] saved;

  private long savedCycles;
  private long savedCounted;

  /** The steps at which that was saved, or -1 once the instruction's behaviour has ended. */
  private long savedSteps = -1;

  private final Description description;
  private final BitSet sensitive;
  private final BitSet timed = new BitSet();
  private final @Nullable MappedRegisters[] mapped;

  /** While a tracer sees writes, what tells it of those that mapped registers make. */
  public Execution.@Nullable Listener writes;

  /** Set it between runs. */
  public @Nullable PathObserver paths;

  public Core(Description description, Space[] spaces, Traits traits, Handler.Generator generator) {
    this.generator = generator;
    this.description = description;
    this.traits = traits;
    this.state = new long[description.state().slots()];
    this.spaces = spaces;
    this.sensitive = new BitSet();
    for (Description.Interrupt interrupt : description.events().interrupts()) {
      note(interrupt.condition(), sensitive);
    }
    for (Description.Timer timer : description.events().timers()) {
      note(timer.condition(), timed);
      note(timer.due(), timed);
    }
    sensitive.or(timed);
    for (Modes.Mode mode : description.modes().all()) {
      note(mode.condition(), sensitive);
    }
    this.mapped = new MappedRegisters[spaces.length];
    for (Space space : spaces) {
      if (space.memory().holdsRegisters()) {
        mapped[space.memory().index()] =
            new MappedRegisters(this, space, description.state().mappings());
      }
    }
    Behaviour permits = traits.permits();
    protection = permits == null ? null : new Protection(this, traits.protectedWhile(), permits);
    if (permits != null) {
      note(traits.protectedWhile(), sensitive);
      Stmt.all(permits.body()).forEach(stmt -> stmt.inputs().forEach(it -> note(it, sensitive)));
    }
    clearRegisters();
  }

  private static void note(Expr expr, BitSet registers) {
    if (expr instanceof Expr.Read read) {
      registers.set(read.register().firstSlot());
    }
    for (Expr child : expr.children()) {
      note(child, registers);
    }
  }

  /** Null for a space that holds no registers. */
  public @Nullable MappedRegisters registersIn(Space space) {
    return mapped[space.memory().index()];
  }

  /** Whether a timer reads a register. */
  public boolean isTimed(Register register) {
    return timed.get(register.firstSlot());
  }

  /** What behaviours read as {@code cycle_count}. */
  public long count() {
    for (Register counter : traits.counters()) {
      if (counter.kind() == Register.Kind.CYCLES) {
        return state[counter.firstSlot()] + cycles - counted;
      }
    }
    return cycles;
  }

  /** All that one step does for an instruction with this behaviour. */
  public Behaviour stepOf(Behaviour own) {
    return new StepBody(own, this).behaviour;
  }

  public Description description() {
    return description;
  }

  public Space code() {
    return spaces[description.code().index()];
  }

  /** Whether an interrupt, a timer, a mode or the protection depends on a register. */
  public boolean isSensitive(Register register) {
    return sensitive.get(register.firstSlot());
  }

  public boolean isCounter(Register register) {
    return traits.counters().contains(register);
  }

  void updateCounters() {
    for (Register counter : traits.counters()) {
      int slot = counter.firstSlot();
      state[slot] = state[slot] + cycles - counted & Type.mask(counter.width());
    }
    counted = cycles;
  }

  boolean isUndoable() {
    return saved != null;
  }

  public void setUndoable(boolean undoable) {
    saved = undoable ? new long[state.length] : null;
    savedSteps = -1;
  }

  void checkpoint() {
    if (saved != null) {
      System.arraycopy(state, 0, saved, 0, state.length);
      savedCycles = cycles;
      savedCounted = counted;
      savedSteps = steps;
    }
  }

  public void dropCheckpoint() {
    savedSteps = -1;
  }

  /** Within an instruction's behaviour, puts the registers and counts back and ends it. */
  public void undo() {
    if (saved != null && savedSteps == steps) {
      System.arraycopy(saved, 0, state, 0, state.length);
      cycles = savedCycles;
      counted = savedCounted;
      dropCheckpoint();
      throw new Undone();
    }
  }

  public void clearRegisters() {
    counted = cycles;
    Arrays.fill(state, 0);
    for (Register register : description.state().registers()) {
      register.hardwired().forEach((index, value) -> state[register.firstSlot() + index] = value);
    }
  }
}
