package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import dev.opwright.emulator.region.Plan;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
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
    Window window = space.window();
    int width = load.local().width();
    int cells = width / space.memory().cellBits();
    Label outside = space.isScattered() ? code.newLabel() : null;
    int offset = offset(space, load.address(), cells, outside == null ? decline : () -> outside);
    if (window.guardsReads()) {
      marks(window, offset);
      code.loadConstant(Window.SLOW_READ).iand().ifne(decline.get());
    }
    int bytes = position(space, offset, cells);
    if (bytes == 1) {
      code.baload();
    } else {
      WideAccess.of(bytes).get(code, space.memory().bigEndian());
    }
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
    marks(space.window(), offset);
    code.ifne(decline.get());
    if (outside != null) {
      Label done = code.newLabel();
      code.goto_(done).labelBinding(outside);
      requireQuiet(space, store.address(), cells(store), true, decline.get());
      code.iconst_m1().istore(offset).labelBinding(done);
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
    code.iload(offset).iflt(outside);
    values.conditionally(() -> storeInWindow(store, offset));
    code.goto_(done).labelBinding(outside);
    call(space, store.address(), cells(store));
    values.conditionally(() -> values.asLong(store.value()));
    code.invokevirtual(Classes.SPACE, "store", HandlerEmitter.STORE).labelBinding(done);
  }

  private void storeInWindow(Plan.Store store, int offset) {
    int bytes = position(store.space(), offset, cells(store));
    if (store.value().width() == 8 * bytes) {
      values.loose(store.value());
    } else {
      values.clean(store.value());
    }
    if (bytes == 1) {
      code.bastore();
    } else {
      WideAccess.of(bytes).put(code, store.space().memory().bigEndian());
    }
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

  /** Puts an address's offset in the window into a local, or jumps if it is outside. */
  private int offset(Space space, Expr address, int cells, Supplier<Label> outside) {
    Window window = space.window();
    int offset = values.temporary(32);
    if (space.isFlat()) {
      values.asInt(address);
      code.istore(offset);
      return offset;
    }
    // Offsets below this are inside; it is compared unsigned, which the JVM knows as this idiom.
    int bound = Math.max(0, window.cells - cells + 1);
    Expr relative =
        space.isScattered() || address.width() % 32 != 0 || values.isShared(address)
            ? null
            : Exprs.binary(BinaryOp.SUB, address, Exprs.constant(address.width(), window.base));
    values.clean(relative == null ? address : relative);
    boolean wide = ExprEmitter.isWide(address.width());
    if (relative == null && wide) {
      code.loadConstant(window.base).lsub();
    } else if (relative == null) {
      code.loadConstant((int) window.base).isub();
    }
    if (wide) {
      code.dup2().l2i().istore(offset);
      code.loadConstant(Long.MIN_VALUE)
          .ladd()
          .loadConstant(Long.MIN_VALUE + bound)
          .lcmp()
          .ifge(outside.get());
    } else {
      code.dup().istore(offset);
      code.loadConstant(Integer.MIN_VALUE)
          .iadd()
          .loadConstant(Integer.MIN_VALUE + bound)
          .if_icmpge(outside.get());
    }
    return offset;
  }

  private void marks(Window window, int offset) {
    classes.push(code, window.marks);
    code.iload(offset);
    if (window.markShift != 0) {
      code.loadConstant(window.markShift).iushr();
    }
    code.baload();
  }

  /** Pushes the window's array and a position in it, and gives the bytes of the access. */
  private int position(Space space, int offset, int cells) {
    int shift = space.codec().shift();
    Runnable place =
        () -> {
          classes.push(code, space.window().bytes);
          code.iload(offset);
          if (shift != 0) {
            code.loadConstant(shift).ishl();
          }
        };
    if (cells << shift == 1) {
      place.run();
    } else {
      WideAccess.begin(code, classes, place);
    }
    return cells << shift;
  }
}
