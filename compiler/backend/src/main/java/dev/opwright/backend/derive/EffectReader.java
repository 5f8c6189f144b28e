package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs one instruction on unknown values. */
final class EffectReader {
  private static final int MAX_NODES = 4000;

  /** Says that an instruction does something that the compiler has no use for. */
  private static final class Unusable extends RuntimeException {
    Unusable() {
      super(null, null, false, false);
    }
  }

  /** What has happened along one path. */
  private static final class Path {
    final Map<Integer, Expr> locals = new HashMap<>();
    final Map<Integer, Expr> writes = new TreeMap<>();
    Effects.@Nullable Access load;
    Effects.@Nullable Access store;
    Effects.@Nullable Transfer jump;
    Expr skipIf = Exprs.FALSE;
    @Nullable String trap;
    boolean ended;

    Path fork() {
      var copy = new Path();
      copy.locals.putAll(locals);
      copy.writes.putAll(writes);
      copy.load = load;
      copy.store = store;
      copy.jump = jump;
      copy.skipIf = skipIf;
      return copy;
    }
  }

  private final Abi abi;
  private final Map<Expr.Read, Integer> otherState;
  private final Map<Integer, Expr.Read> slotPlaces = new HashMap<>();
  private final Map<Integer, Set<Long>> setAside = new TreeMap<>();
  private boolean mayTrap;

  /** {@code otherState} numbers flags and the like, the same for all instructions. */
  EffectReader(Abi abi, Map<Expr.Read, Integer> otherState) {
    this.abi = abi;
    this.otherState = otherState;
  }

  /** Null if the effects are more than one load, one store and one jump can tell. */
  @Nullable Effects read(List<Stmt> body) {
    try {
      Path end = run(body, new Path());
      Expr skipIf = Exprs.is(end.skipIf, 0) ? null : end.skipIf;
      return new Effects(end.writes, end.load, end.store, end.jump, skipIf, end.trap, mayTrap);
    } catch (Unusable _) {
      return null;
    }
  }

  /** The slots that were found to choose a register, each with the element that it chooses. */
  Map<Integer, Expr.Read> slotPlaces() {
    return slotPlaces;
  }

  /** By slot, the {@link SpecialValues} that the effects do not hold for. */
  Map<Integer, Set<Long>> setAside() {
    return setAside;
  }

  /** A condition's usual value, if only some special values of an operand change it. */
  private Expr usually(Expr condition) {
    if (!(SpecialValues.of(condition) instanceof SpecialValues special)) {
      return condition;
    }
    setAside.computeIfAbsent(special.slot(), _ -> new TreeSet<>()).addAll(special.values());
    return special.usually(condition) ? Exprs.TRUE : Exprs.FALSE;
  }

  private Path run(List<Stmt> block, Path start) {
    Path path = start;
    for (int at = 0; at < block.size() && !path.ended; at++) {
      switch (block.get(at)) {
        case Stmt.Set(var local, var value) -> path.locals.put(local.id(), value(value, path));
        case Stmt.Write(var register, var index, var value) ->
            write(register, value(index, path), value(value, path), path);
        case Stmt.Load(var local, var memory, var address) -> {
          require(path.load == null && path.store == null);
          var loaded = new Expr.Field(Fields.LOADED, local.width());
          path.load = new Effects.Access(memory, value(address, path), loaded);
          path.locals.put(local.id(), loaded);
        }
        case Stmt.Store(var memory, var address, var value) -> {
          require(path.store == null);
          path.store = new Effects.Access(memory, value(address, path), value(value, path));
        }
        case Stmt.Jump(var target, boolean delayed) ->
            path.jump = new Effects.Transfer(Exprs.TRUE, value(target, path), delayed);
        case Stmt.If branch -> path = branch(branch, path);
        case Stmt.Cycles _ -> {}
        case Stmt.Trap(String name) -> {
          path.trap = name;
          path.ended = true;
        }
        case Stmt.Control control -> {
          require(control == Stmt.Control.SKIP || control == Stmt.Control.STOP);
          path.ended = control == Stmt.Control.STOP;
          path.skipIf = path.ended ? path.skipIf : Exprs.TRUE;
        }
        case Stmt.Use _ -> throw new Unusable();
      }
    }
    return path;
  }

  private Path branch(Stmt.If branch, Path path) {
    Expr condition = usually(value(branch.condition(), path));
    if (condition instanceof Expr.Const known) {
      return run(known.value() != 0 ? branch.then() : branch.otherwise(), path);
    }
    Path yes = run(branch.then(), path.fork());
    Path no = run(branch.otherwise(), path.fork());
    if ((yes.trap == null) != (no.trap == null)) {
      mayTrap |= Fields.in(condition).stream().anyMatch(Fields::isRegister);
      return yes.trap == null ? yes : no;
    }
    require(yes.ended == no.ended && Objects.equals(yes.trap, no.trap));
    require(Objects.equals(yes.load, no.load) && Objects.equals(yes.store, no.store));
    yes.locals.forEach(
        (id, value) -> no.locals.merge(id, value, (old, _) -> either(condition, value, old)));
    var written = new TreeMap<>(no.writes);
    written.putAll(yes.writes);
    written.forEach(
        (field, some) -> {
          Expr before = new Expr.Field(field, some.width());
          Expr then = yes.writes.getOrDefault(field, before);
          no.writes.put(field, either(condition, then, no.writes.getOrDefault(field, before)));
        });
    no.skipIf = either(condition, yes.skipIf, no.skipIf);
    no.jump = either(condition, yes.jump, no.jump);
    return no;
  }

  private static Expr either(Expr condition, Expr then, Expr otherwise) {
    return then == otherwise ? then : Exprs.select(condition, then, otherwise);
  }

  private static Effects.@Nullable Transfer either(
      Expr condition, Effects.@Nullable Transfer then, Effects.@Nullable Transfer otherwise) {
    if (then == null || otherwise == null) {
      Effects.Transfer only = then == null ? otherwise : then;
      Expr taken = then == null ? Exprs.not(condition) : condition;
      return only == null
          ? null
          : new Effects.Transfer(Exprs.and(taken, only.condition()), only.target(), only.delayed());
    }
    require(then.delayed() == otherwise.delayed());
    return new Effects.Transfer(
        either(condition, then.condition(), otherwise.condition()),
        either(condition, then.target(), otherwise.target()),
        then.delayed());
  }

  private void write(Register register, Expr index, Expr value, Path path) {
    if (!(index instanceof Expr.Const at && register.hardwired().containsKey((int) at.value()))) {
      path.writes.put(fieldOf(register, index), value);
    }
  }

  private Expr value(Expr expr, Path path) {
    Expr value = substituted(expr, path);
    require(Formulas.size(value, MAX_NODES) <= MAX_NODES);
    return value;
  }

  private Expr substituted(Expr expr, Path path) {
    if (expr instanceof Expr.Local local) {
      return path.locals.getOrDefault(local.id(), Exprs.constant(local.width(), 0));
    }
    if (expr instanceof Expr.Select(var condition, var then, var otherwise, _)) {
      Expr holds = usually(substituted(condition, path));
      return holds instanceof Expr.Const known
          ? substituted(known.value() != 0 ? then : otherwise, path)
          : Exprs.select(holds, substituted(then, path), substituted(otherwise, path));
    }
    Expr folded =
        expr.withChildren(expr.children().stream().map(it -> substituted(it, path)).toList());
    if (!(expr instanceof Expr.Read && folded instanceof Expr.Read(var register, var index))) {
      return folded;
    }
    int field = fieldOf(register, index);
    if (path.writes.get(field) instanceof Expr written) {
      return written;
    }
    boolean inSlot = field < Fields.LATE;
    boolean late = inSlot && path.writes.keySet().stream().anyMatch(Fields::isRegister);
    return new Expr.Field(late ? field - Fields.IN_SLOT + Fields.LATE : field, register.width());
  }

  private int fieldOf(Register register, Expr index) {
    if (index instanceof Expr.Const at) {
      Expr.Read element = AbiReader.element(register, (int) at.value());
      int number = abi.registers().indexOf(element);
      return number >= 0
          ? Fields.FIXED + number
          : otherState.computeIfAbsent(element, _ -> Fields.STATE + otherState.size());
    }
    BitSet fields = Fields.in(index);
    int slot = fields.nextSetBit(0);
    require(fields.cardinality() == 1 && Fields.isBits(slot) && register.width() == abi.bits());
    var place = new Expr.Read(register, index);
    require(
        !Formulas.usesAddress(index) && slotPlaces.computeIfAbsent(slot, _ -> place).equals(place));
    return Fields.IN_SLOT + slot;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new Unusable();
    }
  }
}
