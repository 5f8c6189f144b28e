package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that an instruction does, as formulas over {@link Fields}.
 *
 * @param writes the new values, by the field of what is written
 * @param skipIf when the next instruction is passed over
 * @param trap the event that it always raises
 * @param trapIf when it raises one in place of its other effects
 * @param early whether it reads a register after it has written one that may be the same
 * @param readsBack whether it reads its own result, which a hardwired register would not keep
 */
record Effects(
    Map<Integer, Expr> writes,
    List<Access> loads,
    List<Access> stores,
    @Nullable Transfer jump,
    @Nullable Expr skipIf,
    @Nullable String trap,
    Expr trapIf,
    boolean early,
    boolean readsBack) {
  /** The value of a load is a field of its own. */
  record Access(Expr when, Memory memory, Expr address, Expr value) {
    int field() {
      return ((Expr.Field) value).slot();
    }
  }

  record Transfer(Expr condition, Expr target, boolean delayed) {}

  /** The fields of the ports that are written. */
  List<Integer> results() {
    return writes.keySet().stream().filter(Fields::isPort).toList();
  }

  Expr written(int field) {
    return Objects.requireNonNull(writes.get(field));
  }

  /** What a formula over state comes to once these effects have happened. */
  Expr after(Expr formula) {
    return Formulas.substitute(
        formula,
        leaf ->
            leaf instanceof Expr.Field(int field, _) && field >= Fields.FLAG
                ? writes.getOrDefault(field, leaf)
                : leaf);
  }

  boolean goesStraightOn() {
    return jump == null && skipIf == null && trap == null;
  }

  boolean touchesMemory() {
    return !loads.isEmpty() || !stores.isEmpty();
  }

  List<Access> accesses() {
    return Stream.concat(loads.stream(), stores.stream()).toList();
  }

  boolean mayTrap() {
    return !Exprs.is(trapIf, 0);
  }

  boolean doesNothing() {
    return writes.isEmpty() && goesStraightOn() && !touchesMemory() && !mayTrap();
  }

  Effects withoutTraps() {
    return new Effects(writes, loads, stores, jump, skipIf, trap, Exprs.FALSE, early, readsBack);
  }

  Effects with(Map<Integer, Expr> newWrites, List<Access> newLoads, List<Access> newStores) {
    return new Effects(
        newWrites, newLoads, newStores, jump, skipIf, trap, trapIf, early, readsBack);
  }

  /** The fields that anything but the address of a load depends on. */
  BitSet used() {
    var used = new BitSet();
    writes.values().forEach(it -> Fields.collect(it, used));
    for (Access store : stores) {
      Fields.collect(store.address, used);
      Fields.collect(store.value, used);
    }
    if (jump != null) {
      Fields.collect(jump.condition, used);
      Fields.collect(jump.target, used);
    }
    Fields.collect(skipIf == null ? trapIf : Exprs.and(skipIf, trapIf), used);
    return used;
  }

  /** The same with leaves replaced. Accesses that then never happen are left out. */
  Effects map(UnaryOperator<Expr> leaves) {
    UnaryOperator<Expr> change = it -> Formulas.substitute(it, leaves);
    var newWrites = new TreeMap<Integer, Expr>();
    writes.forEach((field, value) -> newWrites.put(field, change.apply(value)));
    return new Effects(
        newWrites,
        map(loads, change, it -> it),
        map(stores, change, change),
        jump == null
            ? null
            : new Transfer(change.apply(jump.condition), change.apply(jump.target), jump.delayed),
        skipIf == null ? null : change.apply(skipIf),
        trap,
        change.apply(trapIf),
        early,
        readsBack);
  }

  private static List<Access> map(
      List<Access> accesses, UnaryOperator<Expr> change, UnaryOperator<Expr> value) {
    var found = new ArrayList<Access>();
    for (Access it : accesses) {
      Expr when = change.apply(it.when);
      if (!Exprs.is(when, 0)) {
        found.add(new Access(when, it.memory, change.apply(it.address), value.apply(it.value)));
      }
    }
    return found;
  }
}
