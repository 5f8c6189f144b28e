package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.region.Plan;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.state.Register;
import java.lang.classfile.CodeBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The expressions of a region. Registers are in locals or in the state array, and a part that a
 * plan uses several times is computed once on each path.
 */
final class ValueEmitter extends ExprEmitter {

  private final Core core;

  /** Pushes {@link Plan#UNCOUNTED}. */
  private final Runnable uncounted;

  private final Map<Integer, Integer> heldLocals = new HashMap<>();
  private Map<Expr, Integer> uses = new IdentityHashMap<>();

  /** The values that are in temporaries on this path, and those temporaries. */
  private final List<Expr> computed = new ArrayList<>();

  private final List<Integer> computedLocals = new ArrayList<>();
  private int firstTemporary;
  private int nextTemporary;

  ValueEmitter(CodeBuilder code, Classes classes, Core core, int firstLocal, Runnable uncounted) {
    super(code, classes);
    this.uncounted = uncounted;

    this.core = core;
    this.firstTemporary = firstLocal;
  }

  /** Gives a register a local of its own. */
  void hold(int slot, int width) {
    heldLocals.put(slot, lasting(width));
  }

  /** A local that keeps its value from plan to plan. */
  int lasting(int width) {
    firstTemporary += kind(width).slotSize();
    return firstTemporary - kind(width).slotSize();
  }

  boolean isHeld(int slot) {
    return heldLocals.containsKey(slot);
  }

  /** Copies a held register from the state array. */
  void fill(int slot, int width) {
    element(slot);
    code.laload();
    narrow(width);
    assign(slot, width);
  }

  /** Copies a held register to the state array. */
  void spill(int slot, int width) {
    element(slot);
    code.loadLocal(kind(width), Objects.requireNonNull(heldLocals.get(slot)));
    storeElement(width);
  }

  /** Pops a value into a held register. */
  void assign(int slot, int width) {
    code.storeLocal(kind(width), Objects.requireNonNull(heldLocals.get(slot)));
  }

  private void element(int slot) {
    classes.push(code, core.state);
    code.loadConstant(slot);
  }

  /** Pushes the state array and the position of an element in it. */
  void element(Register register, Expr index) {
    if (index instanceof Expr.Const at) {
      element(register.firstSlot() + (int) at.value());
    } else {
      element(register.firstSlot());
      asInt(index);
      code.iadd();
    }
  }

  /** Pops the array, a position and a clean value. */
  void storeElement(int width) {
    if (!isWide(width)) {
      code.i2l();
    }
    code.lastore();
  }

  /** Forgets the last plan's values. */
  void startPlan() {
    uses = new IdentityHashMap<>(4);
    computed.clear();
    computedLocals.clear();
    nextTemporary = firstTemporary;
  }

  /** Announces one use of an expression. */
  void count(Expr expr) {
    boolean isPlain =
        expr instanceof Expr.Const
            || expr instanceof Expr.Read read && read.index() instanceof Expr.Const;
    if (!isPlain && uses.merge(expr, 1, Integer::sum) == 1) {
      for (Expr child : expr.children()) {
        count(child);
      }
    }
  }

  @Override
  int temporary(int width) {
    nextTemporary += kind(width).slotSize();
    return nextTemporary - kind(width).slotSize();
  }

  /** Pops a clean value, which from now on stands for an expression. */
  void remember(Expr expr) {
    int local = temporary(expr.width());
    code.storeLocal(kind(expr.width()), local);
    computed.add(expr);
    computedLocals.add(local);
  }

  @Override
  int localFor(Expr expr) {
    int at = computed.size() - 1;
    while (at >= 0 && computed.get(at) != expr) {
      at--;
    }
    if (at < 0 && isShared(expr)) {
      computeClean(expr);
      remember(expr);
      return computedLocals.getLast();
    }
    return at < 0 ? super.localFor(expr) : computedLocals.get(at);
  }

  @Override
  boolean isShared(Expr expr) {
    return uses.getOrDefault(expr, 0) > 1;
  }

  @Override
  boolean reuse(Expr expr) {
    for (int at = computed.size() - 1; at >= 0; at--) {
      if (computed.get(at) == expr) {
        code.loadLocal(kind(expr.width()), computedLocals.get(at));
        return true;
      }
    }
    if (!isShared(expr)) {
      return false;
    }
    computeClean(expr);
    remember(expr);
    return reuse(expr);
  }

  @Override
  void conditionally(Runnable emission) {
    int known = computed.size();
    emission.run();
    computed.subList(known, computed.size()).clear();
    computedLocals.subList(known, computedLocals.size()).clear();
  }

  @Override
  void leaf(Expr expr) {
    if (Plan.ENTERED.equals(expr)) {
      classes.push(code, core);
      code.getfield(Classes.CORE, "pc", CD_long);
      return;
    }
    if (!(expr instanceof Expr.Read read)) {
      uncounted.run();
      return;
    }
    Integer local =
        read.index() instanceof Expr.Const at
            ? heldLocals.get(read.register().firstSlot() + (int) at.value())
            : null;
    if (local != null) {
      code.loadLocal(kind(read.width()), local);
    } else {
      element(read.register(), read.index());
      code.laload();
      narrow(read.width());
    }
  }
}
