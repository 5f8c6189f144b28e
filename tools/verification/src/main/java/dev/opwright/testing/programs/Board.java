package dev.opwright.testing.programs;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The program as far as it is written, and the machine as far as that has run. */
final class Board {
  /** The program starts in these, whatever else they are for. */
  private static final int FIRST_CELLS = 16;

  final Processor processor;
  final Description description;
  final Territory ram;
  final Location.Slot[] slots;

  /** The first instruction is where the reset jumps, or else at the start of the RAM. */
  final long start;

  /** The registers, mostly of files, that nothing has set. Hardware leaves them unknown. */
  final BitSet unset = new BitSet();

  /** What the step hook writes, which changes even in a loop. */
  final BitSet ticking = new BitSet();

  /** What the timing of a core, its lines or its peripherals decide. */
  final BitSet outside = new BitSet();

  /** The instructions that have run, in order. */
  final List<Step> steps = new ArrayList<>();

  /** An instruction in its place. */
  record Step(long address, Op op) {}

  /** The present state. */
  Trial now;

  /** Where the signature is, which other code must leave alone. */
  @Nullable Location signature;

  private final Core core;
  private final long alignment;
  private final Map<Form, Behaviour> behaviours = new IdentityHashMap<>();

  /** The core must be at reset, and is left so. */
  Board(Processor processor, Core core, long origin, int cells) {
    this.processor = processor;
    this.description = processor.description();
    this.core = core;
    this.ram = new Territory(description, origin, cells);
    int unit = description.instructions().unitBits() / ram.code.cellBits();
    this.alignment = Math.max(core.traits.alignment(), Integer.lowestOneBit(unit));
    this.slots = new Location.Slot[core.state.length];
    for (Register register : description.state().registers()) {
      boolean isOwn =
          register.kind() == Register.Kind.VISIBLE || register.kind() == Register.Kind.HIDDEN;
      for (int index = 0; index < register.count(); index++) {
        int slot = register.firstSlot() + index;
        slots[slot] = new Location.Slot(register, index);
        outside.set(slot, !isOwn || core.isCounter(register));
        unset.set(
            slot,
            isOwn
                && register.isFile()
                && core.state[slot] == 0
                && !register.hardwired().containsKey(index));
      }
    }
    start = core.pc == 0 ? origin : core.pc;
    now = new Trial(this, core.state, start);
    if (description.events().hooks().get("reset") instanceof Behaviour hook) {
      // Data in a reset vector would send the processor elsewhere.
      for (Location.Cell cell : now.thenEvent(hook, 0).fresh.keySet()) {
        if (ram.isCode(cell.memory()) && cell.address() - origin >= FIRST_CELLS) {
          ram.addCode(cell.address(), new byte[ram.code.cellBytes()]);
        }
      }
      unsetWhatIsLoaded(hook.body(), new HashSet<>(), false);
    }
    if (description.events().hooks().get("step") instanceof Behaviour hook) {
      ticking.or(now.thenEvent(hook, 0).written);
    }
  }

  /**
   * A register that the reset fills from memory, such as a stack pointer, is the board's to set.
   */
  private void unsetWhatIsLoaded(List<Stmt> block, Set<Expr> loaded, boolean depends) {
    for (Stmt stmt : block) {
      boolean uses =
          depends || stmt.inputs().stream().anyMatch(it -> Formulas.contains(it, loaded::contains));
      switch (stmt) {
        case Stmt.Load load -> loaded.add(load.local());
        case Stmt.Set set when uses -> loaded.add(set.local());
        case Stmt.Write(var register, Expr.Const index, _) when uses -> {
          loaded.add(new Expr.Read(register, index));
          int slot = register.firstSlot() + (int) index.value();
          unset.set(slot, !outside.get(slot));
        }
        case Stmt.If(_, var then, var otherwise) -> {
          unsetWhatIsLoaded(then, loaded, uses);
          unsetWhatIsLoaded(otherwise, loaded, uses);
        }
        default -> {}
      }
    }
  }

  Behaviour stepOf(Form form) {
    return behaviours.computeIfAbsent(
        form, _ -> core.stepOf(Objects.requireNonNull(form.behaviour())));
  }

  /** What happens at bytes that do not decode. The description must have a hook for that. */
  Behaviour illegalStep() {
    return core.stepOf(Objects.requireNonNull(description.events().hooks().get("illegal")));
  }

  int shift(Memory memory, int position, int cells) {
    return core.spaces[memory.index()].codec().shiftOf(position, cells);
  }

  /** Whether an instruction can be at an address. */
  boolean isAligned(long address) {
    return address % alignment == 0;
  }

  /** Whether memory protection is on afterwards, which no behaviour shows. */
  boolean isProtected(Trial trial) {
    return core.protection != null && trial.at(0).value(core.traits.protectedWhile()) != 0;
  }

  /** Whether the bytes of a trial's instruction are that instruction, in the modes before it. */
  boolean decodes(Trial trial) {
    Trial before = Objects.requireNonNull(trial.parent).at(0);
    byte[] bytes = Objects.requireNonNull(trial.op).encoding();
    Form form =
        processor.decoder(description.modes().setting(before::value)).form(bytes, 0, bytes.length);
    return form == (trial.op instanceof Op.Legal legal ? legal.form() : null);
  }

  /** Makes a sequence part of the program, and goes on after it. */
  void take(Trial end) {
    absorb(end);
    now = new Trial(this, end.state, end.target);
  }

  private void absorb(Trial trial) {
    if (trial.parent != null) {
      absorb(trial.parent);
    }
    if (trial.op instanceof Op op) {
      ram.addCode(trial.address(), op.encoding());
      steps.add(new Step(trial.address(), op));
    }
    trial.fresh.forEach(ram::addData);
    ram.values.putAll(trial.stored);
    for (Location.Cell cell : trial.clobbered) {
      ram.addData(cell, 0);
      ram.values.remove(cell);
    }
    unset.andNot(trial.written);
  }

  /** Places instructions that are off the program's own path. */
  void place(List<Trial> aside) {
    aside.forEach(it -> ram.addCode(it.address(), Objects.requireNonNull(it.op).encoding()));
  }
}
