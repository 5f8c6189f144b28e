package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Traits;
import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import dev.opwright.emulator.region.AccessGroups;
import dev.opwright.emulator.region.Plan;
import dev.opwright.emulator.region.Unit;
import dev.opwright.isa.behaviour.Expr;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A region's loads and stores. They go straight to the window's array, and all else declines. Only
 * for an instruction that has used memory outside the window is there a second way, through calls.
 */
final class AccessEmitter {
  private static final MethodTypeDesc IS_QUIET =
      MethodTypeDesc.of(CD_boolean, CD_long, CD_int, CD_boolean);

  private static final ClassDesc WINDOW = Classes.describe(Window.class);

  private final CodeBuilder code;
  private final Classes classes;
  private final ValueEmitter values;

  private final AccessGroups groups;
  private final Traits traits;

  /** The registers as they are now, which hint at where accesses will go. */
  private final long[] state;

  /**
   * For each register that accesses are grouped by, the local with its own offset in the window.
   */
  private final Map<Integer, Integer> bases = new HashMap<>();

  /** For each store that has been checked, its offset; outside the window, the local holds -1. */
  private final Map<Plan.Store, Offset> offsets = new IdentityHashMap<>();

  private boolean strays;

  /** A position in the window: the value of a local, and so many cells more. */
  private record Offset(int local, long more) {}

  AccessEmitter(
      CodeBuilder code, Classes classes, ValueEmitter values, AccessGroups groups, Core core) {
    this.traits = core.traits;
    this.code = code;
    this.classes = classes;
    this.values = values;
    this.groups = groups;
    this.state = core.state;
    for (int slot : groups.slots()) {
      bases.put(slot, values.lasting(64));
    }
  }

  void startUnit(Unit unit) {
    strays = unit.strays;
  }

  /** Announces the uses of an address. */
  void count(Space space, Expr address) {
    values.count(address);
    if (strays && !space.isFlat()) {
      values.count(address);
    }
  }

  void load(Plan.Load load, Supplier<Label> decline) {
    Space space = load.space();
    int width = load.local().width();
    int cells = width / space.memory().cellBits();
    Label outside = strays && !space.isFlat() ? code.newLabel() : null;
    Offset offset =
        offset(
            space,
            load.address(),
            cells,
            groups.of(load),
            outside == null ? decline : () -> outside,
            decline);
    if (space.window().guardsReads()) {
      marks(space, offset);
      code.loadConstant(Window.SLOW_READ).iand().ifne(decline.get());
    }
    int bytes = cells << space.codec().shift();
    begin(space, space.window().bytes, offset, space.codec().shift());
    ArrayAccess.of(bytes).get(code, isDirect(space), space.memory().bigEndian());
    if (bytes < 4) {
      values.mask(width);
    }
    if (outside != null) {
      Label done = code.newLabel();
      code.goto_(done).labelBinding(outside);
      requireQuiet(space, load.address(), cells, false, decline.get());
      call(space, load.address(), cells);
      code.invokevirtual(Classes.SPACE, "read", HandlerEmitter.LOAD);
      values.narrow(width);
      code.labelBinding(done);
    }
    values.remember(load.local());
  }

  void check(Plan.Store store, Supplier<Label> decline) {
    Space space = store.space();
    Label outside = strays && !space.isFlat() ? code.newLabel() : null;
    AccessGroups.Member member = groups.of(store);
    Offset offset =
        offset(
            space,
            store.address(),
            cells(store),
            member,
            outside == null ? decline : () -> outside,
            decline);
    offsets.put(store, offset);
    AccessGroups.Span starts = member == null ? null : member.marks();
    if (member == null) {
      marks(space, offset);
      code.ifne(decline.get());
    } else if (starts != null) {
      marks(space, new Offset(offset.local, starts.first));
      if (starts.last != starts.first) {
        marks(space, new Offset(offset.local, starts.last));
        code.ior();
      }
      code.ifne(decline.get());
    }
    if (outside != null) {
      Label done = code.newLabel();
      code.goto_(done).labelBinding(outside);
      requireQuiet(space, store.address(), cells(store), true, decline.get());
      code.loadConstant(-1L).lstore(offset.local).labelBinding(done);
    }
  }

  void store(Plan.Store store) {
    Space space = store.space();
    Offset offset = Objects.requireNonNull(offsets.get(store));
    if (!strays || space.isFlat()) {
      storeInWindow(store, offset);
      return;
    }
    Label outside = code.newLabel();
    Label done = code.newLabel();
    code.lload(offset.local).lconst_0().lcmp().iflt(outside);
    values.conditionally(() -> storeInWindow(store, offset));
    code.goto_(done).labelBinding(outside);
    call(space, store.address(), cells(store));
    values.conditionally(() -> values.asLong(store.value()));
    code.invokevirtual(Classes.SPACE, "write", HandlerEmitter.STORE).labelBinding(done);
  }

  private void storeInWindow(Plan.Store store, Offset offset) {
    Space space = store.space();
    int bytes = cells(store) << space.codec().shift();
    begin(space, space.window().bytes, offset, space.codec().shift());
    if (store.value().width() == 8 * bytes) {
      values.loose(store.value());
    } else {
      values.clean(store.value());
    }
    ArrayAccess.of(bytes).put(code, isDirect(space), space.memory().bigEndian());
  }

  private static int cells(Plan.Store store) {
    return store.value().width() / store.space().memory().cellBits();
  }

  private void call(Space space, Expr address, int cells) {
    classes.push(code, space);
    values.asLong(address);
    code.loadConstant(cells);
  }

  private void requireQuiet(Space space, Expr address, int cells, boolean write, Label decline) {
    call(space, address, cells);
    code.loadConstant(write ? 1 : 0)
        .invokevirtual(Classes.SPACE, "isQuiet", IS_QUIET)
        .ifeq(decline);
  }

  /**
   * Finds an address's offset in the window, or jumps if it is outside. The offset is a long, so
   * that the window's base folds into the host's addressing; only in a flat space is it an int,
   * whose range the JVM can see.
   */
  private Offset offset(
      Space space,
      Expr address,
      int cells,
      AccessGroups.@Nullable Member member,
      Supplier<Label> outside,
      Supplier<Label> decline) {
    if (space.isFlat()) {
      int local = values.temporary(32);
      values.asInt(address);
      code.istore(local);
      return new Offset(local, 0);
    }
    if (member == null) {
      var offset = new Offset(values.temporary(64), 0);
      locate(space, address, offset);
      requireAligned(offset, cells, decline);
      long likely = address instanceof Expr.Const known ? known.value() - space.window().base : 0;
      requireInside(space, offset, cells, likely, outside.get());
      return offset;
    }
    var offset = new Offset(Objects.requireNonNull(bases.get(member.slot())), member.distance());
    AccessGroups.Span bounds = member.bounds();
    if (bounds != null) {
      locate(space, address, offset);
      requireInside(
          space,
          new Offset(offset.local, bounds.first),
          (int) (bounds.last - bounds.first + 1),
          state[member.slot()] + bounds.first - space.window().base,
          outside.get());
    }
    if (!member.isAligned()) {
      requireAligned(offset, cells, decline);
    }
    return offset;
  }

  /** A window starts at a page, so an offset in it is aligned as its address is. */
  private void requireAligned(Offset offset, int cells, Supplier<Label> decline) {
    if (traits.alignmentOf(cells) > 1) {
      push(offset);
      code.l2i().loadConstant(traits.alignmentOf(cells) - 1).iand().ifne(decline.get());
    }
  }

  private void locate(Space space, Expr address, Offset offset) {
    values.asLong(address);
    code.loadConstant(space.window().base + offset.more).lsub().lstore(offset.local);
  }

  /**
   * Tests the window's mapped runs, first the one with the {@code likely} offset. The JVM leaves
   * out the tests that are never reached, so the gaps cost nothing where that guess holds.
   */
  private void requireInside(Space space, Offset start, int cells, long likely, Label outside) {
    var runs = new ArrayList<Window.Run>();
    for (Window.Run run : space.window().runs()) {
      if (run.end() - run.start() >= cells) {
        runs.add(likely >= run.start() && likely <= run.end() ? 0 : runs.size(), run);
      }
    }
    if (runs.isEmpty()) {
      code.iconst_0().ifeq(outside);
      return;
    }
    Label inside = code.newLabel();
    for (Window.Run run : runs) {
      boolean last = run.equals(runs.getLast());
      push(new Offset(start.local, start.more - run.start()));
      // The JVM knows the two idioms with MIN_VALUE as one unsigned comparison.
      if (ExprEmitter.isWide(space.memory().addressBits())) {
        code.loadConstant(Long.MIN_VALUE).ladd();
        pushEnd(space.window(), run, -run.start() - cells);
        code.i2l().loadConstant(Long.MIN_VALUE).ladd().lcmp();
        code.branch(last ? Opcode.IFGT : Opcode.IFLE, last ? outside : inside);
      } else {
        code.l2i().loadConstant(Integer.MIN_VALUE).iadd();
        pushEnd(space.window(), run, Integer.MIN_VALUE - run.start() - cells);
        code.branch(last ? Opcode.IF_ICMPGT : Opcode.IF_ICMPLE, last ? outside : inside);
      }
    }
    code.labelBinding(inside);
  }

  /** Pushes the end of a run plus a number. A run that can grow is asked as the code runs. */
  private void pushEnd(Window window, Window.Run run, int more) {
    if (run.end() == window.limit && window.limit < window.cells) {
      classes.push(code, window);
      code.getfield(WINDOW, "limit", CD_int).loadConstant(more).iadd();
    } else {
      code.loadConstant(run.end() + more);
    }
  }

  private void push(Offset offset) {
    code.lload(offset.local);
    if (offset.more != 0) {
      code.loadConstant(offset.more).ladd();
    }
  }

  private static boolean isDirect(Space space) {
    return ArrayAccess.CAN_BE_DIRECT && !space.isFlat();
  }

  private void marks(Space space, Offset offset) {
    begin(space, space.window().marks, offset, -space.window().markShift);
    ArrayAccess.BYTE.get(code, isDirect(space), false);
  }

  /** Starts an access to an array, at an offset that is shifted left, or if negative right. */
  private void begin(Space space, byte[] array, Offset offset, int shift) {
    if (space.isFlat()) {
      classes.push(code, array);
      code.iload(offset.local);
      shift(shift, Opcode.ISHL, Opcode.IUSHR);
      return;
    }
    ArrayAccess.begin(
        code,
        classes,
        () -> {
          classes.push(code, array);
          push(shift == 0 ? new Offset(offset.local, 0) : offset);
          shift(shift, Opcode.LSHL, Opcode.LUSHR);
        },
        shift == 0 ? offset.more : 0);
  }

  private void shift(int amount, Opcode left, Opcode right) {
    if (amount != 0) {
      code.loadConstant(Math.abs(amount)).with(OperatorInstruction.of(amount > 0 ? left : right));
    }
  }
}
