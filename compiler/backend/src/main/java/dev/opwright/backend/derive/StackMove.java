package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A push and a pop that keep some registers on the stack.
 *
 * @param units those that they keep
 * @param cells how far the stack pointer moves
 * @param returns whether the pop jumps to what the link register held, instead of restoring it
 */
public record StackMove(
    List<Integer> units, long cells, Pattern push, Pattern pop, boolean returns) {
  /** One half: by their offset from the lower stack pointer, the units that it moves. */
  private record Half(Map<Long, Integer> slots, long cells, Pattern code) {}

  /** Stands for the counter among the units. */
  private static final int COUNTER = Abi.LIMIT;

  static List<StackMove> of(
      Readings readings, Opcodes opcodes, Abi abi, Memory data, Proofs proofs) {
    var pushes = new ArrayList<Half>();
    var pops = new HashMap<Map<Long, Integer>, Half>();
    var candidates = new ArrayList<>(opcodes.all);
    for (Reading list : readings.listsOf(keptLists(abi))) {
      Optional.ofNullable(opcodes.of(list, Set.of())).ifPresent(candidates::add);
    }
    for (Opcode opcode : candidates) {
      Effects effects = opcode.effects();
      if (!effects.touchesMemory()
          || effects.trap() != null
          || opcode.clobbers() != 0
          || !opcode.addresses().isEmpty()) {
        continue;
      }
      int choices = opcode.ports().stream().mapToInt(it -> it.choices().length).max().orElse(0);
      for (int choice = 0; choice < choices; choice++) {
        if (half(opcode, choice, abi, data, proofs) instanceof Half half) {
          if (effects.stores().isEmpty()) {
            pops.putIfAbsent(half.slots, half);
          } else {
            pushes.add(half);
          }
        }
      }
    }
    var found = new ArrayList<StackMove>();
    for (Half push : pushes) {
      var leaving = new TreeMap<>(push.slots);
      leaving.replaceAll((_, unit) -> unit == abi.link() ? COUNTER : unit);
      boolean returns = !leaving.equals(push.slots) && pops.containsKey(leaving);
      if (pops.get(returns ? leaving : push.slots) instanceof Half pop && pop.cells == push.cells) {
        found.add(
            new StackMove(
                List.copyOf(push.slots.values()), push.cells, push.code, pop.code, returns));
      }
    }
    return found;
  }

  /** The lists that a function would keep: the first few of the saved registers, and the link. */
  private static List<List<Unit>> keptLists(Abi abi) {
    var lists = new ArrayList<List<Unit>>();
    List<Integer> saved = abi.saved().stream().filter(abi.homes()::contains).toList();
    for (int count = 0; count <= saved.size() && abi.link() != Abi.NONE; count++) {
      lists.add(
          Stream.concat(saved.stream().limit(count), Stream.of(abi.link()))
              .map(abi.units()::get)
              .toList());
    }
    return lists;
  }

  /** What an opcode does with the same choice in each operand; null unless it pushes or pops. */
  private static @Nullable Half half(
      Opcode opcode, int choice, Abi abi, Memory data, Proofs proofs) {
    Effects effects = opcode.effects();
    var given = new HashMap<Integer, Step.Filler>();
    var units = new HashMap<Integer, Integer>();
    for (int index = 0; index < opcode.ports().size(); index++) {
      int[] choices = opcode.ports().get(index).choices();
      int unit = choices.length == 0 ? Abi.NONE : choices[Math.min(choice, choices.length - 1)];
      units.put(Fields.PORT + index, unit);
      if (choices.length > 1 || opcode.nameOf(Fields.PORT + index, unit) != null) {
        opcode.direct(Fields.PORT + index, unit, given);
      }
    }
    List<Integer> pointer =
        abi.stack().stream()
            .flatMap(
                unit ->
                    effects.results().stream()
                        .filter(
                            it ->
                                unit.equals(units.get(it))
                                    && opcode.port(it).choices().length == 1))
            .toList();
    if (pointer.size() != abi.stack().size()) {
      return null;
    }
    Expr old =
        pointer.stream()
            .<Expr>map(it -> new Expr.Field(it, abi.bits()))
            .reduce((a, b) -> Exprs.concat(b, a))
            .orElseThrow();
    Long moved =
        offset(
            pointer.stream()
                .map(effects::written)
                .reduce((a, b) -> Exprs.concat(b, a))
                .orElseThrow(),
            old,
            proofs);
    boolean pushes = !effects.stores().isEmpty();
    if (moved == null
        || moved < 0 != pushes
        || pushes && (effects.results().size() > pointer.size() || !effects.loads().isEmpty())) {
      return null;
    }
    var slots = new TreeMap<Long, Integer>();
    int stride = Math.max(1, abi.bits() / data.cellBits());
    for (Effects.Access access : effects.accesses()) {
      int words = access.value().width() / abi.bits();
      if (access.memory() != data
          || !(offset(access.address(), old, proofs) instanceof Long offset)) {
        return null;
      }
      for (int word = 0; word < words; word++) {
        Expr value = Fields.part(access.value(), word * abi.bits(), abi.bits());
        Integer unit =
            pushes
                ? value instanceof Expr.Field(int field, _) ? units.get(field) : null
                : effects.results().stream()
                    .filter(it -> effects.written(it).equals(value))
                    .map(units::get)
                    .findFirst()
                    .orElse(
                        effects.jump() instanceof Effects.Transfer jump
                                && Formulas.contains(jump.target(), value::equals)
                            ? COUNTER
                            : null);
        if (unit == null) {
          return null;
        }
        slots.put(
            offset
                - Math.min(0, moved)
                + (long) stride * (data.bigEndian() ? words - 1 - word : word),
            unit);
      }
    }
    boolean leaves = slots.containsValue(COUNTER);
    if (slots.size() * (long) stride != Math.abs(moved)
        || leaves != (effects.jump() != null)
        || effects.mayTrap() && !leaves
        || !pushes && effects.results().size() + (leaves ? 1 : 0) != slots.size() + pointer.size()
        || !Collections.disjoint(slots.values(), abi.stack())) {
      return null;
    }
    return new Half(slots, Math.abs(moved), new PatternBuilder(opcode, proofs, given).plain());
  }

  /** The constant by which a formula exceeds the stack pointer, if there is one. */
  private static @Nullable Long offset(Expr formula, Expr pointer, Proofs proofs) {
    Expr atZero =
        Formulas.substitute(
            formula, it -> it instanceof Expr.Const ? it : Exprs.constant(it.width(), 0));
    long offset = Bits.extend(((Expr.Const) atZero).value(), formula.width());
    return proofs.same(formula, Proofs.plus(Exprs.resize(pointer, formula.width(), false), offset))
        ? offset
        : null;
  }
}
