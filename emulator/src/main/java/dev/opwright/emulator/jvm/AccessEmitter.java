package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import dev.opwright.emulator.region.Plan;
import dev.opwright.isa.behaviour.Expr;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.MethodTypeDesc;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A region's loads and stores. They go straight to the window's array, and all else declines. Only
 * for a guest that often uses memory outside the window is there a second way, through calls.
 */
final class AccessEmitter {
  private static final MethodTypeDesc IS_QUIET =
      MethodTypeDesc.of(CD_boolean, CD_long, CD_int, CD_boolean);

  private final CodeBuilder code;
  private final Classes classes;
  private final ValueEmitter values;

  /** For each store that has been checked, the local with its offset in the window, or with -1. */
  private final Map<Plan.Store, Integer> offsets = new IdentityHashMap<>();

  AccessEmitter(CodeBuilder code, Classes classes, ValueEmitter values) {
    this.code = code;
    this.classes = classes;
    this.values = values;
  }

  /** Announces the uses of an address. */
  void count(Space space, Expr address) {
    values.count(address);
    if (space.isScattered()) {
      values.count(address);
    }
  }

  void load(Plan.Load load, Supplier<Label> decline) {
    Space space = load.space();
    int width = load.local().width();
    int cells = width / space.memory().cellBits();
    Label outside = space.isScattered() ? code.newLabel() : null;
    int offset = offset(space, load.address(), cells, outside == null ? decline : () -> outside);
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
      code.invokevirtual(Classes.SPACE, "load", HandlerEmitter.LOAD);
      values.narrow(width);
      code.labelBinding(done);
    }
    values.remember(load.local());
  }

  void check(Plan.Store store, Supplier<Label> decline) {
    Space space = store.space();
    Label outside = space.isScattered() ? code.newLabel() : null;
    int offset =
        offset(space, store.address(), cells(store), outside == null ? decline : () -> outside);
    offsets.put(store, offset);
    marks(space, offset);
    code.ifne(decline.get());
    if (outside != null) {
      Label done = code.newLabel();
      code.goto_(done).labelBinding(outside);
      requireQuiet(space, store.address(), cells(store), true, decline.get());
      code.loadConstant(-1L).lstore(offset).labelBinding(done);
    }
  }

  void store(Plan.Store store) {
    Space space = store.space();
    int offset = Objects.requireNonNull(offsets.get(store));
    if (!space.isScattered()) {
      storeInWindow(store, offset);
      return;
    }
    Label outside = code.newLabel();
    Label done = code.newLabel();
    code.lload(offset).lconst_0().lcmp().iflt(outside);
    values.conditionally(() -> storeInWindow(store, offset));
    code.goto_(done).labelBinding(outside);
    call(space, store.address(), cells(store));
    values.conditionally(() -> values.asLong(store.value()));
    code.invokevirtual(Classes.SPACE, "store", HandlerEmitter.STORE).labelBinding(done);
  }

  private void storeInWindow(Plan.Store store, int offset) {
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
   * Puts an address's offset in the window into a local, or jumps if it is outside. The offset is a
   * long, so that the window's base folds into the host's addressing; only in a flat space is it an
   * int, whose range the JVM can see.
   */
  private int offset(Space space, Expr address, int cells, Supplier<Label> outside) {
    Window window = space.window();
    int offset = values.temporary(space.isFlat() ? 32 : 64);
    if (space.isFlat()) {
      values.asInt(address);
      code.istore(offset);
      return offset;
    }
    values.asLong(address);
    code.loadConstant(window.base).lsub().lstore(offset);
    int last = window.cells - cells;
    if (ExprEmitter.isWide(address.width()) || last < 0) {
      code.loadConstant((long) last).lload(offset).lsub().lload(offset).lor();
      code.lconst_0().lcmp().iflt(outside.get());
    } else {
      // The JVM knows this idiom as one unsigned comparison.
      code.lload(offset).l2i().loadConstant(Integer.MIN_VALUE).iadd();
      code.loadConstant(Integer.MIN_VALUE + last).if_icmpgt(outside.get());
    }
    return offset;
  }

  private static boolean isDirect(Space space) {
    return ArrayAccess.CAN_BE_DIRECT && !space.isFlat();
  }

  private void marks(Space space, int offset) {
    begin(space, space.window().marks, offset, -space.window().markShift);
    ArrayAccess.BYTE.get(code, isDirect(space), false);
  }

  /** Starts an access to an array, at an offset that is shifted left, or if negative right. */
  private void begin(Space space, byte[] array, int offset, int shift) {
    if (space.isFlat()) {
      classes.push(code, array);
      code.iload(offset);
      if (shift != 0) {
        code.loadConstant(Math.abs(shift))
            .with(OperatorInstruction.of(shift > 0 ? Opcode.ISHL : Opcode.IUSHR));
      }
      return;
    }
    ArrayAccess.begin(
        code,
        classes,
        () -> {
          classes.push(code, array);
          code.lload(offset);
          if (shift != 0) {
            code.loadConstant(Math.abs(shift))
                .with(OperatorInstruction.of(shift > 0 ? Opcode.LSHL : Opcode.LUSHR));
          }
        });
  }
}
