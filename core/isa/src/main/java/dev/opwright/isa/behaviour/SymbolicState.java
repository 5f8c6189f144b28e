package dev.opwright.isa.behaviour;

import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has happened along some paths through a behaviour. Every formula in it is over the state at
 * the start: an {@link Expr.Read} is a register's old value. A {@link SymbolicExecutor} makes it.
 */
public final class SymbolicState {
  /**
   * A load or a store that happens {@code when} a condition holds. The value of a load is an
   * unknown of its own, also after a store to that address: a device may be there.
   */
  public record Access(Expr when, boolean store, Memory memory, Expr address, Expr value) {}

  /** The last jump, if {@code when} holds. {@code delayed} is one bit. */
  public record Jump(Expr when, Expr target, Expr delayed) {}

  private final SymbolicExecutor executor;
  private final Map<Expr, Expr> locals = new HashMap<>();
  private final List<Stmt.Write> writes = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();
  private final Map<Stmt.Control, Expr> controls = new EnumMap<>(Stmt.Control.class);
  private @Nullable Jump jump;
  private Expr cycles = Exprs.constant(64, 0);
  Expr when = Exprs.TRUE;

  SymbolicState(SymbolicExecutor executor) {
    this.executor = executor;
  }

  /** The condition under which these paths are taken. All else takes it for granted. */
  public Expr when() {
    return when;
  }

  /**
   * The new values of registers, with no two equal indexes. Where two indexes come to the same
   * number, the later write wins. One to a hardwired element has no effect.
   */
  public List<Stmt.Write> writes() {
    return List.copyOf(writes);
  }

  /** The loads and stores, in order. */
  public List<Access> accesses() {
    return List.copyOf(accesses);
  }

  public @Nullable Jump jump() {
    return jump;
  }

  /** When the instruction skips, waits or is a prefix. */
  public Expr asks(Stmt.Control control) {
    return controls.getOrDefault(control, Exprs.FALSE);
  }

  /** The cycles, in 64 bits. */
  public Expr cycles() {
    return cycles;
  }

  public SymbolicState copy() {
    var copy = new SymbolicState(executor);
    copy.locals.putAll(locals);
    copy.writes.addAll(writes);
    copy.accesses.addAll(accesses);
    copy.controls.putAll(controls);
    copy.jump = jump;
    copy.cycles = cycles;
    copy.when = when;
    return copy;
  }

  /** What an expression comes to now. */
  public Expr value(Expr expr) {
    return executor.bounded(substituted(expr));
  }

  private Expr substituted(Expr expr) {
    if (expr instanceof Expr.Local) {
      Expr known = locals.get(expr);
      return known == null ? executor.input(expr) : known;
    } else if (expr instanceof Expr.Read(var register, var index)) {
      return read(register, substituted(index));
    } else if (expr instanceof Expr.Select(var condition, var then, var otherwise, _)) {
      Expr holds = executor.assume(substituted(condition));
      return holds instanceof Expr.Const known
          ? substituted(known.value() != 0 ? then : otherwise)
          : Exprs.select(holds, substituted(then), substituted(otherwise));
    } else if (expr instanceof Expr.Field || expr instanceof Expr.Address) {
      return executor.input(expr);
    }
    return Formulas.mapChildren(expr, this::substituted);
  }

  private Expr read(Register register, Expr index) {
    if (executor.reread(register, index, writes) instanceof Expr known) {
      return known;
    }
    Expr old = initial(register, index);
    Expr written = written(register, index, old);
    return written == old ? old : either(executor.assume(writable(register, index)), written, old);
  }

  private Expr initial(Register register, Expr index) {
    Expr read = Exprs.read(register, index);
    return read instanceof Expr.Const ? read : executor.input(read);
  }

  /** An element's value, provided that it can be written. */
  private Expr written(Register register, Expr index, Expr old) {
    int from = position(register, index);
    Expr value = from < 0 ? old : writes.get(from).value();
    for (Stmt.Write write : writes.subList(from + 1, writes.size())) {
      if (write.register().firstSlot() == register.firstSlot()) {
        int width = Math.max(index.width(), write.index().width());
        Expr same =
            Exprs.equal(
                Exprs.resize(index, width, false), Exprs.resize(write.index(), width, false));
        value = either(executor.assume(same), write.value(), value);
      }
    }
    return value;
  }

  private int position(Register register, Expr index) {
    for (int at = writes.size() - 1; at >= 0; at--) {
      Stmt.Write write = writes.get(at);
      if (write.register().firstSlot() == register.firstSlot() && write.index().equals(index)) {
        return at;
      }
    }
    return -1;
  }

  /** Whether an element is neither hardwired nor past the end. */
  public static Expr writable(Register register, Expr index) {
    long last = Type.mask(index.width());
    Expr holds =
        Long.compareUnsigned(last, register.count()) < 0
            ? Exprs.TRUE
            : Exprs.binary(
                BinaryOp.LESS_UNSIGNED, index, Exprs.constant(index.width(), register.count()));
    for (int wired : register.hardwired().keySet()) {
      if (Long.compareUnsigned(wired, last) <= 0) {
        Expr hit = Exprs.equal(index, Exprs.constant(index.width(), wired));
        holds = Exprs.and(holds, Exprs.not(hit));
      }
    }
    return holds;
  }

  /** Gives a local a value that is over the state at the start already. */
  public void bind(Expr.Local local, Expr value) {
    locals.put(local, value);
  }

  /** Does one statement that neither branches nor ends the instruction. */
  public void apply(Stmt stmt) {
    if (stmt instanceof Stmt.Set set) {
      bind(set.local(), value(set.value()));
    } else if (stmt instanceof Stmt.Write write) {
      write(write.register(), value(write.index()), value(write.value()));
    } else if (stmt instanceof Stmt.Load(var local, var memory, var address)) {
      Expr loaded = executor.loaded(local.width());
      accesses.add(new Access(Exprs.TRUE, false, memory, value(address), loaded));
      bind(local, loaded);
    } else if (stmt instanceof Stmt.Store(var memory, var address, var value)) {
      accesses.add(new Access(Exprs.TRUE, true, memory, value(address), value(value)));
    } else if (stmt instanceof Stmt.Jump(var target, boolean delayed)) {
      jump = new Jump(Exprs.TRUE, value(target), delayed ? Exprs.TRUE : Exprs.FALSE);
    } else if (stmt instanceof Stmt.Cycles(var count)) {
      cycles = Exprs.binary(BinaryOp.ADD, cycles, Exprs.resize(value(count), 64, false));
    } else {
      controls.put((Stmt.Control) stmt, Exprs.TRUE);
    }
  }

  private void write(Register register, Expr index, Expr value) {
    if (!Exprs.is(writable(register, index), 0)) {
      int earlier = position(register, index);
      if (earlier >= 0) {
        writes.remove(earlier);
      }
      writes.add(new Stmt.Write(register, index, value));
    }
  }

  /** Becomes the state that is {@code then} if the condition holds, and this one otherwise. */
  void merge(Expr condition, SymbolicState then) {
    then.locals.forEach(
        (local, value) -> locals.merge(local, value, (old, _) -> either(condition, value, old)));
    mergeWrites(condition, then);
    int shared = sharedPrefix(accesses, then.accesses);
    guard(accesses.subList(shared, accesses.size()), Exprs.not(condition));
    int own = accesses.size();
    accesses.addAll(then.accesses.subList(shared, then.accesses.size()));
    guard(accesses.subList(own, accesses.size()), condition);
    then.controls.keySet().forEach(control -> controls.putIfAbsent(control, Exprs.FALSE));
    controls.replaceAll((control, asked) -> either(condition, then.asks(control), asked));
    cycles = either(condition, then.cycles, cycles);
    jump = either(condition, then.jump, jump);
  }

  private void mergeWrites(Expr condition, SymbolicState then) {
    int shared = sharedPrefix(writes, then.writes);
    var changed = new ArrayList<>(then.writes.subList(shared, then.writes.size()));
    changed.addAll(writes.subList(shared, writes.size()));
    SymbolicState otherwise = copy();
    for (Stmt.Write write : changed) {
      Expr old = initial(write.register(), write.index());
      Expr value =
          either(
              condition,
              then.written(write.register(), write.index(), old),
              otherwise.written(write.register(), write.index(), old));
      write(write.register(), write.index(), executor.bounded(value));
    }
  }

  @SuppressWarnings("ReferenceEquality") // What came before the branch is the same object.
  private static int sharedPrefix(List<?> a, List<?> b) {
    int count = 0;
    while (count < Math.min(a.size(), b.size()) && a.get(count) == b.get(count)) {
      count++;
    }
    return count;
  }

  private static void guard(List<Access> some, Expr condition) {
    some.replaceAll(
        it -> new Access(Exprs.and(condition, it.when), it.store, it.memory, it.address, it.value));
  }

  private static Expr either(Expr condition, Expr then, Expr otherwise) {
    return then == otherwise ? then : Exprs.select(condition, then, otherwise);
  }

  private static @Nullable Jump either(Expr condition, @Nullable Jump then, @Nullable Jump other) {
    if (then != null && other != null) {
      return new Jump(
          either(condition, then.when, other.when),
          either(condition, then.target, other.target),
          either(condition, then.delayed, other.delayed));
    }
    Jump only = then == null ? other : then;
    Expr taken = then == null ? Exprs.not(condition) : condition;
    return only == null ? null : new Jump(Exprs.and(taken, only.when), only.target, only.delayed);
  }
}
