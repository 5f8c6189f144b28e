package dev.opwright.testing.lockstep;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Evaluator;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What a core's timing and surroundings decide: cycle counters, input lines and peripherals. A
 * result that depends on one of them, and that the core has not explained, cannot be wrong.
 */
final class Outside {
  /** Values that between them move nearly any result that depends on the one they replace. */
  private static final long[] PATTERNS = {
    0, -1, 1, 0x5555555555555555L, 0x3333333333333333L, 0xaaaaaaaaaaaaaaaaL
  };

  private final Core core;
  private final BitSet slots = new BitSet();
  private final List<Mapping> peripherals;

  /** The registers before the last step, and those of them that the core has given. */
  private final long[] before;

  private final BitSet given = new BitSet();

  Outside(Core core) {
    this.core = core;
    for (Register register : core.description().state().registers()) {
      if (holds(register, core)) {
        slots.set(register.firstSlot(), register.firstSlot() + register.count());
      }
    }
    peripherals =
        core.description().state().mappings().stream().filter(this::isPeripheral).toList();
    before = slots.isEmpty() && peripherals.isEmpty() ? new long[0] : core.state.clone();
  }

  static boolean holds(Register register, Core core) {
    return (register.kind() != Register.Kind.VISIBLE && register.kind() != Register.Kind.HIDDEN)
        || core.isCounter(register);
  }

  private boolean isPeripheral(Mapping mapping) {
    return Stmt.all(mapping.place().meaning().reading().body()).stream()
        .anyMatch(
            stmt ->
                stmt instanceof Stmt.Load
                    || stmt.inputs().stream()
                        .anyMatch(
                            input ->
                                Formulas.contains(
                                    input,
                                    it ->
                                        it instanceof Expr.Read read
                                            && holds(read.register(), core))));
  }

  boolean isPeripheral(Memory memory, long address) {
    return peripherals.stream().anyMatch(it -> it.holds(memory, address));
  }

  boolean hasSlot(int slot) {
    return slot >= 0 && slots.get(slot);
  }

  void startLine() {
    given.clear();
  }

  void given(int slot) {
    given.set(slot);
  }

  void startStep() {
    System.arraycopy(core.state, 0, before, 0, before.length);
  }

  /**
   * What the last step might have done: as it has run, and then with other values outside.
   *
   * @param loads what it has loaded
   * @param reported the loads that the core has reported
   */
  List<Possibility> possibilities(Instruction instruction, Accesses loads, Accesses reported) {
    var all = new ArrayList<Possibility>();
    if (before.length > 0 && instruction.form().behaviour() instanceof Behaviour own) {
      Behaviour step = core.stepOf(own);
      for (long pattern : PATTERNS) {
        var possibility = new Possibility(instruction, pattern, loads, reported);
        possibility.run(step, 0);
        all.add(possibility);
      }
    }
    return all;
  }

  /** One run of a step, with a pattern for each value from outside. */
  final class Possibility extends Evaluator {
    final long[] state = before.clone();
    final Accesses stores = new Accesses();
    long target;
    boolean skips;

    private final long pattern;
    private final Accesses loads;
    private final Accesses reported;

    private Possibility(Instruction instruction, long pattern, Accesses loads, Accesses reported) {
      super(
          instruction.fields(),
          instruction.address(),
          instruction.address() + instruction.form().cells());
      this.pattern = pattern;
      this.loads = loads;
      this.reported = reported;
      this.target = next;
      slots.stream().filter(slot -> !given.get(slot)).forEach(slot -> state[slot] = pattern);
    }

    /** The value of a register or a view afterwards. */
    long valueOf(Place place) {
      return run(place.meaning().reading(), 0);
    }

    @Override
    protected long read(Register register, int index) {
      return index >= 0 && index < register.count() ? state[register.firstSlot() + index] : 0;
    }

    @Override
    protected void write(Register register, int index, long value) {
      state[register.firstSlot() + index] = value;
    }

    @Override
    protected long load(Memory memory, long at, int cells) {
      long value = 0;
      for (int position = 0; position < cells; position++) {
        long cell = at + position & Type.mask(memory.addressBits());
        boolean isOpen = isPeripheral(memory, cell) && reported.find(memory, cell) == null;
        long part =
            !isOpen && loads.find(memory, cell) instanceof Accesses.Cell known
                ? known.value()
                : pattern;
        value |= (part & Type.mask(memory.cellBits())) << Accesses.shift(memory, position, cells);
      }
      return value;
    }

    @Override
    protected void store(Memory memory, long at, int cells, long value) {
      stores.add(memory, at, cells, value);
    }

    @Override
    protected void jump(long to, boolean delayed) {
      target = delayed ? next : to;
    }

    @Override
    protected void cycles(long count) {}

    @Override
    protected void trap(String name) {}

    @Override
    protected void control(Stmt.Control control) {
      skips |= control == Stmt.Control.SKIP;
    }
  }
}
