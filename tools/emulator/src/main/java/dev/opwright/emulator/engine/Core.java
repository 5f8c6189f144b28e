package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.Arrays;
import java.util.BitSet;

/** What instructions work on. Generated code reads and writes these fields directly. */
public final class Core {
  /** A register that an interrupt's condition reads has changed. */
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
  int warm;

  public long delayedTarget;
  public String trap = "";

  private final Description description;
  private final BitSet sensitive;

  public Core(Description description) {
    this.description = description;
    this.state = new long[description.state().slots()];
    this.spaces = description.state().memories().stream().map(Space::new).toArray(Space[]::new);
    this.sensitive = new BitSet();
    for (Description.Interrupt interrupt : description.events().interrupts()) {
      noteSensitive(interrupt.condition());
    }
    clearRegisters();
  }

  private void noteSensitive(Expr expr) {
    if (expr instanceof Expr.Read read) {
      sensitive.set(read.register().firstSlot());
    }
    expr.children().forEach(this::noteSensitive);
  }

  public Description description() {
    return description;
  }

  public Space code() {
    return spaces[description.code().index()];
  }

  /** Whether an interrupt's condition reads a register. */
  public boolean isSensitive(Register register) {
    return sensitive.get(register.firstSlot());
  }

  void clearRegisters() {
    Arrays.fill(state, 0);
    for (Register register : description.state().registers()) {
      register.hardwired().forEach((index, value) -> state[register.firstSlot() + index] = value);
    }
  }
}
