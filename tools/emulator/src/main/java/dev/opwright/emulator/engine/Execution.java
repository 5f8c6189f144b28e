package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Evaluator;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One run of a behaviour on a core, by walking its tree. */
public final class Execution extends Evaluator {
  /** Sees each write and load as it happens. */
  public interface Listener {
    void wrote(Register register, int index, long value);

    void wrote(Memory memory, long address, int cells, long value);

    void loaded(Memory memory, long address, int cells, long value);
  }

  private final Core core;
  private final @Nullable Listener listener;
  private long target;
  private boolean jumped;
  private @Nullable BitSet turns;
  private int branches;

  /** What must permit its accesses. Only those of instructions are checked. */
  @Nullable Protection protection;

  public Execution(Core core, long[] fields, long address, long next, @Nullable Listener listener) {
    super(fields, address, next);
    this.core = core;
    this.listener = listener;
    this.target = next;
    core.updateCounters();
  }

  /** For code that is no instruction: both addresses are the counter. */
  public Execution(Core core, @Nullable Listener listener) {
    this(core, new long[0], core.pc, core.pc, listener);
  }

  /** Runs code on behalf of a behaviour of the description, and tells {@link Core#paths}. */
  public long runFor(Behaviour declared, Behaviour code, long carried) {
    PathObserver observer = core.paths;
    if (observer == null) {
      return run(code, carried);
    }
    var taken = new BitSet();
    turns = taken;
    branches = 0;
    long result = run(code, carried);
    observer.ran(declared, taken);
    return result;
  }

  @Override
  protected void branched(boolean holds) {
    if (turns != null) {
      turns.set(branches++, holds);
    }
  }

  /** Where execution goes on. */
  public long target() {
    return target;
  }

  public boolean jumped() {
    return jumped;
  }

  @Override
  protected long read(Register register, int index) {
    return core.state[register.firstSlot() + index];
  }

  @Override
  protected void write(Register register, int index, long value) {
    int slot = register.firstSlot() + index;
    if (core.state[slot] != value && core.isSensitive(register)) {
      core.attention |= Core.RECHECK;
    }
    core.state[slot] = value;
    if (listener != null) {
      listener.wrote(register, index, value);
    }
  }

  @Override
  protected long load(Memory memory, long at, int cells) {
    check(Fault.Access.LOAD, memory, at, cells);
    long value = core.spaces[memory.index()].load(at, cells);
    if (listener != null) {
      listener.loaded(memory, at, cells, value);
    }
    return value;
  }

  @Override
  protected void dummyLoad(Memory memory, long at, int cells) {
    core.spaces[memory.index()].touch(at, cells);
  }

  @Override
  protected void store(Memory memory, long at, int cells, long value) {
    check(Fault.Access.STORE, memory, at, cells);
    core.spaces[memory.index()].store(at, cells, value);
    if (listener != null) {
      listener.wrote(memory, at, cells, value);
    }
  }

  private void check(Fault.Access access, Memory memory, long at, int cells) {
    if (protection != null && memory.index() == core.code().memory().index()) {
      protection.check(access, at, cells);
    }
  }

  @Override
  protected void jump(long to, boolean delayed) {
    jumped = !delayed;
    target = delayed ? next : to;
    if (delayed) {
      core.delayedTarget = to;
      core.attention |= Core.DELAY;
    } else {
      core.attention &= ~Core.DELAY;
    }
  }

  @Override
  protected void cycles(long count) {
    core.cycles += count;
  }

  @Override
  protected void trap(String name) {
    core.trap = name;
    core.attention |= Core.TRAP;
  }

  @Override
  protected void control(Stmt.Control control) {
    core.attention |= Routine.attentionFor(control);
  }
}
