package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import java.util.Arrays;

/**
 * A description's own memory protection. While its condition holds, instructions run one at a time,
 * and its function is asked about each access. Otherwise it costs nothing.
 */
public final class Protection {
  /** A range that is permitted is so in every part, so answers are kept for blocks of cells. */
  private static final int BLOCK_SHIFT = 6;

  private static final int BLOCKS = 256;
  private static final long NO_BLOCK = -1;

  private final Expr condition;
  private final Behaviour permits;
  private final Core core;
  private final long[][] permitted = new long[Fault.Access.values().length][BLOCKS];
  private boolean active;

  Protection(Core core, Expr condition, Behaviour permits) {
    this.core = core;
    this.condition = condition;
    this.permits = permits;
  }

  public Expr condition() {
    return condition;
  }

  public boolean isActive() {
    return active;
  }

  /** Must follow each change to a register that the condition or the function reads. */
  public void update() {
    active = new Execution(core, null).value(condition) != 0;
    for (int at = 0; active && at < permitted.length; at++) {
      Arrays.fill(permitted[at], NO_BLOCK);
    }
  }

  /** Throws a {@link Fault} unless an access to the code's memory is permitted. */
  public void check(Fault.Access access, long address, long cells) {
    long last = address + cells - 1 & core.code().lastAddress();
    long block = address >>> BLOCK_SHIFT;
    long[] known = permitted[access.ordinal()];
    int slot = (int) block & BLOCKS - 1;
    if (block == last >>> BLOCK_SHIFT) {
      if (known[slot] == block
          || asks(access, block << BLOCK_SHIFT, (block + 1 << BLOCK_SHIFT) - 1)) {
        known[slot] = block;
        return;
      }
    }
    if (!asks(access, address, last)) {
      throw Fault.of(access, core.code().memory(), address, "protected");
    }
  }

  private boolean asks(Fault.Access access, long first, long last) {
    long[] arguments = {first, last & core.code().lastAddress(), access.ordinal()};
    return new Execution(core, arguments, core.pc, core.pc, null).run(permits, 0) != 0;
  }
}
