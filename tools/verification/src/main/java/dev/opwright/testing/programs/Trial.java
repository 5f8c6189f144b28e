package dev.opwright.testing.programs;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Evaluator;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that has run on a copy of the state. Each follows another, back to a root that
 * stands for the program so far, so that a sequence can be tried and dropped at no cost.
 */
final class Trial extends Evaluator {
  final @Nullable Trial parent;

  /** Null for a root, and for code that is no instruction. */
  final @Nullable Op op;

  final long[] state;

  /** The cells that it is the first to touch, with their values in the image. */
  final Map<Location.Cell, Long> fresh = new LinkedHashMap<>();

  final Map<Location.Cell, Long> stored = new LinkedHashMap<>();

  /** The cells that an interrupt after it would overwrite. */
  final List<Location.Cell> clobbered = new ArrayList<>();

  final BitSet read = new BitSet();
  final BitSet written = new BitSet();

  /** Where execution goes on. After a skip, at the instruction that is skipped. */
  long target;

  /** Where it goes after the next instruction, if {@link #delays}. */
  long delayedTarget;

  boolean delays;
  boolean jumps;
  boolean skips;
  boolean traps;
  boolean touchesMemory;
  boolean revisits;

  /** Whether every core must do the same, whatever its timing, its devices and its first state. */
  boolean safe = true;

  private final Board board;
  private final List<Location.Cell> loaded = new ArrayList<>();
  private long literal;
  private boolean usesOutside;

  /** A root. */
  Trial(Board board, long[] state, long address) {
    super(new long[0], address, address);
    this.board = board;
    this.parent = null;
    this.op = null;
    this.state = state.clone();
    this.target = address;
  }

  private Trial(Trial parent, @Nullable Op op, long[] fields, int cells) {
    super(fields, parent.target, parent.target + cells);
    this.board = parent.board;
    this.parent = parent;
    this.op = op;
    this.state = parent.state.clone();
    this.target = next;
  }

  long address() {
    return address;
  }

  long next() {
    return next;
  }

  /** The next instruction, in cells that are still unused. */
  Trial then(Op instruction) {
    Trial trial = again(instruction);
    trial.safe &= room(target) >= trial.next - target;
    return trial;
  }

  /** The next instruction, wherever it is. */
  Trial again(Op instruction) {
    Trial trial;
    if (instruction instanceof Op.Legal(var form, long[] values, long first)) {
      trial = new Trial(this, instruction, values, form.cells());
      trial.literal = first;
      trial.run(board.stepOf(form), 0);
    } else {
      int cells = instruction.encoding().length / board.ram.code.cellBytes();
      trial = new Trial(this, instruction, new long[0], cells);
      trial.run(board.illegalStep(), 0);
    }
    if (delays) {
      trial.safe &= trial.isPlain();
      trial.target = delayedTarget;
    }
    return trial;
  }

  /** A core may read an operand that the behaviour ignores, as when a hint runs as a shift by 0. */
  boolean namesUnset() {
    if (!(op instanceof Op.Legal(var form, _, _))) {
      return false;
    }
    for (int slot = 0; slot < form.operandCount(); slot++) {
      if (form.operand(slot).element() instanceof Expr.Read(var file, var index)) {
        Expr bits = Exprs.constant(form.operand(slot).width(), fields[slot]);
        long at = value(Formulas.substitute(index, it -> it instanceof Expr.Field ? bits : it));
        if (at >= 0 && at < file.count() && isUnset(file.firstSlot() + (int) at)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Code between instructions, which may use lines and peripherals. */
  Trial thenEvent(Behaviour code, long firstLoaded) {
    var trial = new Trial(this, null, new long[0], 0);
    trial.usesOutside = true;
    trial.literal = firstLoaded;
    trial.run(code, 0);
    return trial;
  }

  /** The same state at another address. */
  Trial at(long other) {
    var trial = new Trial(this, null, new long[0], 0);
    trial.target = other;
    return trial;
  }

  /** The same, as a faulty core might have it. */
  Trial flipped(Location location, long bits) {
    Trial twin = at(target);
    twin.delays = delays;
    twin.delayedTarget = delayedTarget;
    long value = (get(location) ^ bits) & Type.mask(location.width());
    switch (location) {
      case Location.Slot element -> twin.state[element.slot()] = value;
      case Location.Cell cell -> twin.stored.put(cell, value);
    }
    return twin;
  }

  /** The instructions that have run since an earlier trial, in order. */
  List<Trial> since(Trial earlier) {
    var steps = new ArrayList<Trial>();
    for (Trial step = this; step != null && step != earlier; step = step.parent) {
      if (step.op != null) {
        steps.addFirst(step);
      }
    }
    return steps;
  }

  /** Runs the instructions of other trials. It is unsafe if any is, or goes another way early. */
  Trial replay(List<Trial> steps) {
    Trial twin = this;
    for (Trial step : steps) {
      boolean onTrack = twin.safe && !twin.skips && twin.target == step.address;
      twin = twin.again(Objects.requireNonNull(step.op));
      twin.safe &= onTrack;
    }
    return twin;
  }

  long get(Location location) {
    return switch (location) {
      case Location.Slot element -> state[element.slot()];
      case Location.Cell cell -> Objects.requireNonNullElse(known(cell), 0L);
    };
  }

  /** The registers and cells that it writes. */
  List<Location> outputs() {
    var outputs = new ArrayList<Location>(stored.keySet());
    written.stream()
        .filter(it -> !board.ticking.get(it))
        .forEach(it -> outputs.add(board.slots[it]));
    return outputs;
  }

  boolean reads(Location location) {
    return location instanceof Location.Slot element
        ? read.get(element.slot())
        : loaded.contains(location);
  }

  boolean writes(@Nullable Location location) {
    return location instanceof Location.Slot element
        ? written.get(element.slot())
        : stored.containsKey(location);
  }

  /** Whether it goes straight on. */
  boolean isPlain() {
    return !jumps && !delays && !skips;
  }

  /** Whether it changes nothing but the counter. */
  boolean isIdle() {
    return !touchesMemory && written.stream().allMatch(board.ticking::get);
  }

  /** Whether it changes no more than that and hidden registers, such as an address latch. */
  boolean onlyJumps() {
    return !touchesMemory
        && outputs().stream()
            .allMatch(
                it ->
                    it instanceof Location.Slot element
                        && element.register().kind() == Register.Kind.HIDDEN);
  }

  /** The cells of the code memory from an address on that neither it nor the program uses. */
  int room(long from) {
    long room = board.ram.room(from);
    for (Trial step = this; step != null && room > 0; step = step.parent) {
      if (step.op != null) {
        room =
            Long.compareUnsigned(from - step.address, step.next - step.address) < 0
                ? 0
                : before(step.address, from, room);
      }
      for (Collection<Location.Cell> cells : List.of(step.fresh.keySet(), step.clobbered)) {
        for (Location.Cell cell : cells) {
          room = board.ram.isCode(cell.memory()) ? before(cell.address(), from, room) : room;
        }
      }
    }
    return (int) room;
  }

  private static long before(long used, long from, long room) {
    return Long.compareUnsigned(used - from, room) < 0 ? used - from : room;
  }

  @Override
  protected long read(Register register, int index) {
    if (index < 0 || index >= register.count()) {
      return 0;
    }
    int slot = register.firstSlot() + index;
    safe &= (usesOutside || !board.outside.get(slot)) && !isUnset(slot);
    if (!written.get(slot) && !register.hardwired().containsKey(index)) {
      read.set(slot);
    }
    return state[slot];
  }

  boolean isUnset(int slot) {
    return board.unset.get(slot) && !written.get(slot) && (parent == null || parent.isUnset(slot));
  }

  @Override
  protected void write(Register register, int index, long value) {
    int slot = register.firstSlot() + index;
    safe &= usesOutside || !board.outside.get(slot);
    written.set(slot);
    state[slot] = value;
  }

  /** Null if nothing has touched the cell, or an interrupt may have. */
  private @Nullable Long known(Location.Cell cell) {
    if (clobbered.contains(cell)) {
      return null;
    }
    Long value = stored.getOrDefault(cell, fresh.get(cell));
    return value != null ? value : parent != null ? parent.known(cell) : board.ram.values.get(cell);
  }

  @Override
  protected long load(Memory memory, long at, int cells) {
    long value = 0;
    for (int position = 0; allows(memory, at, cells) && position < cells; position++) {
      var cell = new Location.Cell(memory, at + position);
      int shift = board.shift(memory, position, cells);
      loaded.add(cell);
      Long part = known(cell);
      if (part == null) {
        // Only the code memory has an image, so any other must be written first.
        safe &= board.ram.isCode(memory) && room(cell.address()) > 0;
        part = literal >>> shift & Type.mask(memory.cellBits());
        fresh.put(cell, part);
      } else {
        revisits = true;
      }
      value |= part << shift;
    }
    literal = Long.rotateRight(literal, cells * memory.cellBits() % Long.SIZE + 1) ^ value;
    return value;
  }

  @Override
  protected void dummyLoad(Memory memory, long at, int cells) {
    safe &= board.ram.isRam(memory, at) && board.ram.isRam(memory, at + cells - 1);
  }

  @Override
  protected void store(Memory memory, long at, int cells, long value) {
    for (int position = 0; allows(memory, at, cells) && position < cells; position++) {
      var cell = new Location.Cell(memory, at + position);
      long part = value >>> board.shift(memory, position, cells) & Type.mask(memory.cellBits());
      if (board.ram.isData(cell) || known(cell) != null) {
        revisits = true;
      } else {
        safe &= !board.ram.isCode(memory) || room(cell.address()) > 0;
        fresh.put(cell, ~part & Type.mask(memory.cellBits()));
      }
      stored.put(cell, part);
    }
  }

  /** Where instructions are aligned, so are accesses, since many such cores trap on others. */
  private boolean allows(Memory memory, long at, int cells) {
    touchesMemory = true;
    safe &= board.isAligned(1) || at % Integer.lowestOneBit(cells) == 0;
    for (int position = 0; position < cells && safe; position++) {
      safe = board.ram.isRam(memory, at + position);
    }
    return safe;
  }

  @Override
  protected void jump(long to, boolean later) {
    delays = later;
    delayedTarget = to;
    target = later ? next : to;
    jumps = target != next;
  }

  @Override
  protected void cycles(long count) {}

  @Override
  protected void trap(String name) {
    traps = true;
    safe = false;
  }

  @Override
  protected void control(Stmt.Control control) {
    skips |= control == Stmt.Control.SKIP;
    safe &= control != Stmt.Control.WAIT && control != Stmt.Control.PREFIX;
  }
}
