package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Cost;
import dev.opwright.emulator.engine.Exit;
import dev.opwright.emulator.engine.Region;
import dev.opwright.emulator.region.AccessGroups;
import dev.opwright.emulator.region.Plan;
import dev.opwright.emulator.region.RegionGraph;
import dev.opwright.emulator.region.RegisterUse;
import dev.opwright.emulator.region.Selection;
import dev.opwright.emulator.region.Unit;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a region into one method. Each way out pushes its number and joins a common end, which
 * writes the held registers back.
 *
 * <p>Costs are not counted as they arise. Each unit has a constant that is owed on reaching it;
 * only an edge that owes another amount pays the difference, and an exit leaves its debt to the
 * caller.
 */
public final class RegionEmitter {
  private static final int FUEL = 1;
  private static final int LESS_STEPS = 2;
  private static final int LESS_CYCLES = 3;
  private static final int FIRST_FREE = 4;

  private final CodeBuilder code;
  private final Classes classes;
  private final Core core;
  private final RegionGraph graph;
  private final RegisterUse use;
  private final List<Exit> exits;
  private final ValueEmitter values;
  private final AccessEmitter accesses;
  private final Label[] starts;
  private final @Nullable Cost[] owed;
  private final Label end;
  private final List<Label> declines = new ArrayList<>();
  private final List<Exit> declineExits = new ArrayList<>();
  private Unit unit;
  private @Nullable Label decline;
  private boolean paysSteps;
  private boolean paysCycles;

  private RegionEmitter(
      CodeBuilder code, Classes classes, Core core, RegionGraph graph, List<Exit> exits) {
    this.code = code;
    this.classes = classes;
    this.core = core;
    this.graph = graph;
    this.use = new RegisterUse(core, graph);
    this.exits = exits;
    this.values = new ValueEmitter(code, classes, core, FIRST_FREE, this::uncounted);
    this.accesses =
        new AccessEmitter(code, classes, values, new AccessGroups(graph, core.traits), core);
    this.starts = new Label[graph.units.size()];
    this.owed = new Cost[graph.units.size()];
    this.end = code.newLabel();
    this.unit = graph.units.getFirst();
    Arrays.setAll(starts, _ -> code.newLabel());
  }

  /** As much of a selection as fits in a method; null if not even its first instruction does. */
  public static @Nullable Region translate(Selection selection, Core core) {
    for (int size = selection.size(); size > 0; ) {
      RegionGraph graph = selection.graph(size);
      var exits = new ArrayList<Exit>();
      var classes = new Classes("At" + Long.toHexString(graph.units.getFirst().op.address));
      try {
        Region region =
            classes.define(
                Region.class,
                MethodTypeDesc.of(CD_int),
                code -> new RegionEmitter(code, classes, core, graph, exits).emit());
        region.install(graph.entries, graph.used(), exits, graph.margin(), graph.isOneStep());
        return region;
      } catch (Classes.TooLong tooLong) {
        size = (int) (0.9 * size * Classes.MAX_METHOD_BYTES / tooLong.bytes);
      }
    }
    return null;
  }

  private void emit() {
    int margin = graph.margin();
    classes.push(code, core);
    code.getfield(Classes.CORE, "fuel", CD_int).loadConstant(margin).isub().istore(FUEL);
    code.iconst_0().istore(LESS_STEPS).iconst_0().istore(LESS_CYCLES);
    int[] held = use.held();
    for (int slot : held) {
      values.hold(slot, use.width(slot));
      if (use.isNeededAtEntry(slot)) {
        values.fill(slot, use.width(slot));
      }
    }
    for (Unit next : graph.units) {
      unit = next;
      decline = null;
      code.labelBinding(starts[unit.index]);
      values.startPlan();
      accesses.startUnit(unit);
      count(unit.plan);
      plan(unit.plan, true);
    }
    for (int at = 0; at < declines.size(); at++) {
      code.labelBinding(declines.get(at));
      leave(declineExits.get(at));
    }
    code.labelBinding(end);
    for (int slot : held) {
      if (use.isWritten(slot)) {
        values.spill(slot, use.width(slot));
      }
    }
    classes.push(code, core);
    code.iload(FUEL).loadConstant(margin).iadd().putfield(Classes.CORE, "fuel", CD_int);
    giveBack(paysSteps, "steps", LESS_STEPS);
    giveBack(paysCycles, "cycles", LESS_CYCLES);
    code.ireturn();
  }

  /** The core's cycles include all the fuel, so what is unused or is no cycle comes off. */
  private void uncounted() {
    classes.push(code, core);
    code.getfield(Classes.CORE, "cycles", CD_long);
    classes.push(code, core);
    code.getfield(Classes.CORE, "counted", CD_long).lsub();
    code.iload(FUEL).iload(LESS_CYCLES).iadd();
    code.loadConstant(graph.margin() - owed().fuel() + owed().lessCycles()).iadd().i2l().lsub();
  }

  private void giveBack(boolean used, String count, int local) {
    if (used) {
      classes.push(code, core);
      code.dup()
          .getfield(Classes.CORE, count, CD_long)
          .iload(local)
          .i2l()
          .lsub()
          .putfield(Classes.CORE, count, CD_long);
    }
  }

  private void count(Plan plan) {
    if (plan instanceof Plan.Load load) {
      accesses.count(load.space(), load.address());
      count(load.rest());
    } else if (plan instanceof Plan.Check check) {
      accesses.count(check.store().space(), check.store().address());
      values.count(check.store().value());
      count(check.rest());
    } else if (plan instanceof Plan.Fork fork) {
      values.count(fork.condition());
      count(fork.then());
      count(fork.otherwise());
    } else if (plan instanceof Plan.Commit commit) {
      for (Plan.Write write : use.writes(commit)) {
        values.count(write.index());
        values.count(write.value());
      }
      values.count(commit.target());
      values.count(commit.moreCycles());
      if (use.mayInterrupt(commit)) {
        values.count(commit.interrupts());
      }
    }
  }

  /** Emits a plan; {@code last} says that the next unit's code follows it. */
  private void plan(Plan plan, boolean last) {
    if (plan instanceof Plan.Load load) {
      accesses.load(load, this::decline);
      plan(load.rest(), last);
    } else if (plan instanceof Plan.Check check) {
      accesses.check(check.store(), this::decline);
      plan(check.rest(), last);
    } else if (plan instanceof Plan.Fork fork) {
      boolean thenLast = leadsOn(fork.then());
      Label second = code.newLabel();
      values.branch(fork.condition(), thenLast, second);
      values.conditionally(() -> plan(thenLast ? fork.otherwise() : fork.then(), false));
      code.labelBinding(second);
      plan(thenLast ? fork.then() : fork.otherwise(), last);
    } else if (plan instanceof Plan.Commit commit) {
      commit(commit, last);
    } else {
      code.goto_(decline());
    }
  }

  private boolean leadsOn(Plan plan) {
    for (Plan.Commit commit : plan.commits()) {
      for (Unit next : graph.targets(commit)) {
        if (next.index == unit.index + 1) {
          return true;
        }
      }
    }
    return false;
  }

  private Cost owed() {
    return Objects.requireNonNullElse(owed[unit.index], Cost.NONE);
  }

  private Label decline() {
    if (decline == null) {
      decline = code.newLabel();
      declines.add(decline);
      declineExits.add(new Exit(Exit.Kind.DECLINED, unit.op.address, owed()));
    }
    return decline;
  }

  private void leave(Exit exit) {
    code.loadConstant(exits.size()).goto_(end);
    exits.add(exit);
  }

  private void commit(Plan.Commit commit, boolean last) {
    if (use.mayInterrupt(commit)) {
      values.branch(commit.interrupts(), true, decline());
    }
    for (Plan.Store store : commit.stores()) {
      accesses.store(store);
    }
    if (!Exprs.is(commit.moreCycles(), 0)) {
      values.asInt(commit.moreCycles());
      code.dup().iload(LESS_STEPS).iadd().istore(LESS_STEPS).ineg().iload(FUEL).iadd().istore(FUEL);
      paysSteps = true;
    }
    Cost total = owed().plus(commit.cost());
    List<Unit> targets = graph.targets(commit);
    if (commit.target() instanceof Expr.Const known) {
      write(use.writes(commit));
      if (targets.isEmpty()) {
        leave(new Exit(Exit.Kind.DIRECT, known.value(), total));
      } else {
        goTo(targets.getFirst(), total, last);
      }
      return;
    }
    int target = values.temporary(64);
    values.asLong(commit.target());
    code.lstore(target);
    write(use.writes(commit));
    if (!targets.isEmpty()) {
      switchOn(target, commit.target().width(), targets, total);
    }
    classes.push(code, core);
    code.lload(target).putfield(Classes.CORE, "pc", CD_long);
    leave(new Exit(Exit.Kind.COMPUTED, unit.op.address, total));
  }

  /** All values are computed before any is assigned, since they read the registers' old values. */
  private void write(List<Plan.Write> writes) {
    // The stack pops them in order, which matters where an index is only known at run time.
    for (Plan.Write write : writes.reversed()) {
      if (!values.isHeld(write.slot())) {
        values.element(write.register(), write.index());
      }
      values.clean(write.value());
    }
    for (Plan.Write write : writes) {
      if (values.isHeld(write.slot())) {
        values.assign(write.slot(), write.register().width());
      } else {
        values.storeElement(write.register().width());
      }
    }
  }

  /** Goes to the unit at the address in a local, or falls through if there is none. */
  private void switchOn(int target, int width, List<Unit> targets, Cost total) {
    Label elsewhere = code.newLabel();
    if (ExprEmitter.isWide(width)) {
      code.lload(target)
          .loadConstant(32)
          .lushr()
          .loadConstant(unit.op.address >>> 32)
          .lcmp()
          .ifne(elsewhere);
    }
    var cases = new ArrayList<SwitchCase>();
    for (Unit next : targets) {
      cases.add(SwitchCase.of((int) next.op.address, code.newLabel()));
    }
    code.lload(target).l2i().lookupswitch(elsewhere, cases);
    for (int at = 0; at < cases.size(); at++) {
      code.labelBinding(cases.get(at).target());
      goTo(targets.get(at), total, false);
    }
    code.labelBinding(elsewhere);
  }

  private void goTo(Unit next, Cost total, boolean last) {
    Cost there = owed[next.index];
    if (there == null) {
      there = next.isLoopHead ? Cost.NONE : total;
      owed[next.index] = there;
    }
    Cost due = total.minus(there);
    add(FUEL, -due.fuel());
    paysSteps |= add(LESS_STEPS, due.lessSteps());
    paysCycles |= add(LESS_CYCLES, due.lessCycles());
    if (next.index <= unit.index) {
      code.iload(FUEL).ifge(starts[next.index]);
      leave(new Exit(Exit.Kind.SPENT, next.op.address, Cost.NONE));
    } else if (!last || next.index != unit.index + 1) {
      code.goto_(starts[next.index]);
    }
  }

  private boolean add(int local, int amount) {
    if (amount != (short) amount) {
      code.iload(local).loadConstant(amount).iadd().istore(local);
    } else if (amount != 0) {
      code.iinc(local, amount);
    }
    return amount != 0;
  }
}
