package dev.opwright.backend.derive;

import dev.opwright.il.run.Outcome;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.state.Register;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs one instruction on unknown values, which it names by {@link Fields}. */
final class EffectReader extends SymbolicExecutor {
  private static final int MAX_NODES = 4000;

  /** Says that an instruction does something that the compiler has no use for. */
  private static final class Unusable extends RuntimeException {
    Unusable() {
      super(null, null, false, false);
    }
  }

  private final Abi abi;
  private final Map<Expr.Read, Integer> otherState;
  private final Map<Integer, Expr.Read> slotPlaces = new HashMap<>();
  private final Map<Integer, Set<Long>> setAside = new TreeMap<>();
  private boolean readsBack;

  /** {@code otherState} numbers flags and the like, the same for all instructions. */
  EffectReader(Abi abi, Map<Expr.Read, Integer> otherState) {
    super(MAX_NODES);
    this.abi = abi;
    this.otherState = otherState;
  }

  /** Null if the effects are more than one load, one store and one jump can tell. */
  @Nullable Effects read(List<Stmt> body) {
    try {
      Outcome outcome = run(body);
      if (outcome.normal() instanceof SymbolicState end) {
        Expr trapIf = Exprs.FALSE;
        for (SymbolicState trapped : outcome.traps().values()) {
          trapIf = Proofs.or(trapIf, trapped.when());
        }
        return effects(end, null, trapIf);
      }
      require(outcome.traps().size() == 1);
      var only = outcome.traps().entrySet().iterator().next();
      return effects(only.getValue(), only.getKey(), Exprs.FALSE);
    } catch (Unusable | TooLarge _) {
      return null;
    }
  }

  /** What a behaviour leaves in a value; null if that is no formula. */
  @Nullable Expr valueAfter(List<Stmt> body, Expr value) {
    try {
      return run(body).normal() instanceof SymbolicState end ? end.value(value) : null;
    } catch (Unusable | TooLarge _) {
      return null;
    }
  }

  private Effects effects(SymbolicState end, @Nullable String trap, Expr trapIf) {
    require(Exprs.is(Proofs.or(end.asks(Stmt.Control.WAIT), end.asks(Stmt.Control.PREFIX)), 0));
    var writes = new TreeMap<Integer, Expr>();
    for (Stmt.Write write : end.writes()) {
      writes.put(fieldOf(write.register(), write.index()), write.value());
    }
    Effects.Access load = null;
    Effects.Access store = null;
    for (SymbolicState.Access access : end.accesses()) {
      require(Exprs.is(access.when(), 1) && store == null && (access.store() || load == null));
      var plain = new Effects.Access(access.memory(), access.address(), access.value());
      load = access.store() ? load : plain;
      store = access.store() ? plain : null;
    }
    Effects.Transfer transfer = null;
    if (end.jump() instanceof SymbolicState.Jump(Expr when, Expr target, Expr delayed)) {
      require(delayed instanceof Expr.Const);
      transfer = new Effects.Transfer(when, target, Exprs.is(delayed, 1));
    }
    Expr skipIf = end.asks(Stmt.Control.SKIP);
    return new Effects(
        writes,
        load,
        store,
        transfer,
        Exprs.is(skipIf, 0) ? null : skipIf,
        trap,
        trapIf,
        readsBack);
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
  @Override
  protected Expr assume(Expr condition) {
    if (!(SpecialValues.of(condition) instanceof SpecialValues special)) {
      return condition;
    }
    setAside.computeIfAbsent(special.slot(), _ -> new TreeSet<>()).addAll(special.values());
    return special.usually(condition) ? Exprs.TRUE : Exprs.FALSE;
  }

  @Override
  protected Expr input(Expr leaf) {
    return leaf instanceof Expr.Read(var register, var index)
        ? new Expr.Field(fieldOf(register, index), register.width())
        : leaf;
  }

  @Override
  protected Expr loaded(int width) {
    return new Expr.Field(Fields.LOADED, width);
  }

  /** The allocator keeps a result apart from the operands that are read after it is written. */
  @Override
  protected Expr reread(Register register, Expr index, List<Stmt.Write> writes) {
    if (Exprs.read(register, index) instanceof Expr.Const wired) {
      return wired;
    }
    int field = fieldOf(register, index);
    boolean inSlot = field < Fields.LATE;
    boolean late = false;
    for (Stmt.Write write : writes.reversed()) {
      int written = fieldOf(write.register(), write.index());
      if (written == field) {
        require(!late);
        readsBack |= inSlot;
        return write.value();
      }
      late |=
          Fields.isRegister(field)
              && Fields.isRegister(written)
              && (inSlot || written < Fields.LATE);
    }
    require(inSlot || !late);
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
