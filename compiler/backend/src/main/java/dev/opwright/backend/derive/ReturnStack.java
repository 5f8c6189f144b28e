package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Where calls push their return addresses.
 *
 * @param pointer the register that they step
 * @param step what a call adds to it
 * @param memory null if the stack is a file of registers
 * @param addresses of the cells that a call writes, over the pointer before it as field 0
 * @param depth how many calls it holds; {@link #ANY} if it can lie anywhere in its memory
 * @param atReset the pointer's first value
 */
public record ReturnStack(
    Unit pointer,
    long step,
    @Nullable Memory memory,
    List<Expr> addresses,
    long depth,
    long atReset) {
  public static final long ANY = Long.MAX_VALUE;

  /** A board keeps room for so many calls, where the stack lies above the variables. */
  public static final int KEPT_FREE = 128;

  /** A stack, with the readings that use it and the fields that they may change for that. */
  record Found(ReturnStack stack, List<Reading> calls, Reading leave, Set<Integer> fields) {}

  /** The cells that so many calls write, from some value of the pointer on. */
  public LongStream cells(long start, long calls) {
    return LongStream.range(0, calls)
        .map(it -> start + it * step & Bits.mask(pointer.width()))
        .flatMap(at -> addresses.stream().mapToLong(it -> Formulas.evaluate(it, at, 0, 0)));
  }

  /** The cells from the pointer up that a call overwrites. */
  public long overwritten() {
    long start = 1L << pointer.width() - 1;
    return Math.max(0, cells(start, 1).max().orElse(0) + 1 - start);
  }

  /** Proves, by running a call and then a return, that the second undoes the first. */
  static @Nullable Found find(Readings readings, Survey survey, Proofs proofs) {
    List<Reading> jumps =
        readings.all().stream()
            .filter(
                it ->
                    it.effects().jump() instanceof Effects.Transfer jump
                        && Exprs.is(jump.condition(), 1)
                        && it.effects().trap() == null)
            .sorted(Comparator.comparingInt(it -> it.cost().rank()))
            .toList();
    for (Reading leave : jumps) {
      Expr target = Objects.requireNonNull(leave.effects().jump()).target();
      if (Fields.in(target).nextSetBit(0) < Fields.LOADED
          || leave.effects().writes().isEmpty()
          || !leave.effects().stores().isEmpty()) {
        continue;
      }
      Found found = null;
      for (Reading call : jumps) {
        if (of(call, readings, survey, proofs) instanceof ReturnStack stack
            && (found == null || found.stack.equals(stack))
            && undoes(call, leave, stack, readings, proofs)) {
          var fields = new HashSet<>(Set.of(readings.state.fieldOf(stack.pointer.element())));
          call.effects().writes().keySet().stream()
              .filter(it -> it >= Fields.STATE && readings.state.isAny(it))
              .forEach(fields::add);
          found = found == null ? new Found(stack, new ArrayList<>(), leave, fields) : found;
          found.calls.add(call);
        }
      }
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** The stack on which a reading would push, if it steps a register and stores where that says. */
  private static @Nullable ReturnStack of(
      Reading call, Readings readings, Survey survey, Proofs proofs) {
    StateTable state = readings.state;
    Effects effects = call.effects();
    var indexes = new BitSet();
    effects.stores().forEach(it -> Fields.collect(it.address(), indexes));
    long depth = ANY;
    for (int field : effects.writes().keySet()) {
      depth =
          field >= Fields.STATE && state.isAny(field)
              ? state.element(field).register().count()
              : depth;
    }
    for (var write : effects.writes().entrySet()) {
      int field = write.getKey();
      Expr value = write.getValue();
      if (field < Fields.STATE
          || !Fields.in(value).get(field)
          || (depth == ANY
              ? !indexes.get(field) || indexes.cardinality() > 1
              : survey.isStepped(field))) {
        continue;
      }
      var old = new Expr.Field(field, value.width());
      long step =
          Bits.extend(Formulas.evaluate(value, new long[state.count()], 0, 0), value.width());
      if (step == 0 || !proofs.same(value, Proofs.plus(old, step))) {
        continue;
      }
      var addresses = new ArrayList<Expr>();
      Memory memory = null;
      for (Effects.Access store : effects.stores()) {
        memory = store.memory();
        for (int cell = 0; cell < store.value().width() / memory.cellBits(); cell++) {
          addresses.add(
              Proofs.plus(
                  Formulas.withField(store.address(), new Expr.Field(0, old.width())), cell));
        }
      }
      if (memory == null
          || old.width() < memory.addressBits() && old.width() < Math.max(16, survey.bits)
          || memory != survey.data) {
        int places = memory == null ? old.width() : Math.min(old.width(), memory.addressBits());
        depth = Math.min(depth, (1L << Math.min(places, 30)) / Math.abs(step));
      }
      var pointer = new Unit(state.element(field), 0, old.width());
      return new ReturnStack(pointer, step, memory, addresses, depth, survey.atReset(pointer));
    }
    return null;
  }

  private static boolean undoes(
      Reading call, Reading leave, ReturnStack stack, Readings readings, Proofs proofs) {
    var executor = new SymbolicExecutor(20_000);
    try {
      if (!(executor.run(call.body()).normal() instanceof SymbolicState called)
          || !(executor.run(leave.body(), called).normal() instanceof SymbolicState back)
          || !(back.jump() instanceof SymbolicState.Jump jump)) {
        return false;
      }
      Expr.Read pointer = stack.pointer.element();
      // A stack of words is kept aligned.
      long cells =
          call.effects().stores().size() == 1 ? Integer.highestOneBit(stack.addresses.size()) : 1;
      Expr placed = Proofs.aligned(pointer, pointer.register().isFile() ? cells : 1);
      Expr given = Exprs.and(readings.isPlaced(), placed);
      Expr target = jump.target();
      List<SymbolicState.Access> accesses = back.accesses();
      for (SymbolicState.Access load :
          accesses.subList(called.accesses().size(), accesses.size())) {
        if (stored(load, called.accesses(), given, proofs) instanceof Expr value) {
          target = Formulas.substitute(target, leaf -> leaf.equals(load.value()) ? value : leaf);
        }
      }
      boolean delayed = Objects.requireNonNull(call.effects().jump()).delayed();
      long length = (long) call.cells() + (delayed ? readings.alignment() : 0);
      return proofs.equal(call.placed(target), Proofs.plus(readings.here(), length), given)
          && proofs.equal(back.value(pointer), pointer, given);
    } catch (SymbolicExecutor.TooLarge _) {
      return false;
    }
  }

  /**
   * Proves, by entering the first interrupt and running an instruction, that this one comes back.
   */
  static Control.@Nullable Handler handler(Survey survey, Readings readings, Proofs proofs) {
    List<Description.Interrupt> interrupts = survey.interrupts();
    var executor = new SymbolicExecutor(20_000);
    Control.Handler best = null;
    long most = -1;
    try {
      SymbolicState entered =
          interrupts.isEmpty()
              ? null
              : executor.run(interrupts.getLast().behaviour().body()).normal();
      for (Reading leave : entered == null ? List.<Reading>of() : readings.all()) {
        if (leave.effects().jump() != null
            && leave.variant().slots().isEmpty()
            && executor.run(leave.body(), Objects.requireNonNull(entered)).normal()
                instanceof SymbolicState back
            && back.jump() instanceof SymbolicState.Jump jump) {
          var loads = new HashMap<Expr, Expr>();
          back.accesses().stream()
              .skip(entered.accesses().size())
              .forEach(
                  it ->
                      loads.put(
                          it.value(),
                          Objects.requireNonNullElse(
                              stored(it, entered.accesses(), Exprs.TRUE, proofs), it.value())));
          UnaryOperator<Expr> forwarded =
              it -> Formulas.substitute(it, leaf -> loads.getOrDefault(leaf, leaf));
          Predicate<Unit> isRestored =
              it ->
                  proofs.equal(
                      Exprs.slice(forwarded.apply(back.value(it.element())), it.low(), it.width()),
                      Exprs.slice(it.element(), it.low(), it.width()),
                      Exprs.TRUE);
          // A plain return may come back too, but leaves interrupts disabled.
          long writes = leave.effects().writes().size();
          if (writes > most
              && proofs.equal(forwarded.apply(jump.target()), readings.here(), readings.isPlaced())
              && survey.words.stream().allMatch(isRestored)) {
            List<Unit> units = survey.units();
            most = writes;
            best =
                new Control.Handler(
                    Pattern.plain(List.of(Step.of(leave, Map.of())), 0, leave.cost()),
                    IntStream.range(0, units.size())
                        .filter(it -> isRestored.test(units.get(it)))
                        .mapToLong(it -> 1L << it)
                        .sum());
          }
        }
      }
    } catch (SymbolicExecutor.TooLarge _) {
      return null;
    }
    return best;
  }

  /** What a load finds of some stores; null unless they have written all its cells. */
  private static @Nullable Expr stored(
      SymbolicState.Access load, List<SymbolicState.Access> earlier, Expr given, Proofs proofs) {
    Memory memory = load.memory();
    int cellBits = memory.cellBits();
    Expr value = null;
    for (int cell = 0; cell < load.value().width() / cellBits; cell++) {
      Expr found = null;
      for (SymbolicState.Access store : earlier) {
        int cells =
            store.store() && store.memory() == memory ? store.value().width() / cellBits : 0;
        for (int at = 0; at < cells; at++) {
          if (proofs.equal(
              Proofs.plus(store.address(), at), Proofs.plus(load.address(), cell), given)) {
            found =
                Exprs.slice(
                    store.value(), (memory.bigEndian() ? cells - 1 - at : at) * cellBits, cellBits);
          }
        }
      }
      if (found == null) {
        return null;
      }
      value =
          value == null
              ? found
              : memory.bigEndian() ? Exprs.concat(value, found) : Exprs.concat(found, value);
    }
    return value;
  }
}
