package dev.opwright.backend.derive;

import dev.opwright.il.run.Outcome;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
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

  private final StateTable state;
  private final BiPredicate<Register, Register> mayShare;
  private Predicate<Expr> isRare = _ -> false;
  private final List<Expr.Read> chosen = new ArrayList<>();
  private final Map<Integer, Set<Long>> setAside = new TreeMap<>();
  private int loads;
  private boolean early;
  private boolean readsBack;

  /**
   * @param mayShare whether two files, one of which may stand for a subrule, have a common element
   */
  EffectReader(StateTable state, BiPredicate<Register, Register> mayShare) {
    super(MAX_NODES);
    this.state = state;
    this.mayShare = mayShare;
  }

  /** Takes the conditions that pass a test to fail. */
  EffectReader assuming(Predicate<Expr> rare) {
    isRare = rare;
    return this;
  }

  /** Null if the effects cannot be told as formulas. */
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
    var read = new ArrayList<Effects.Access>();
    var written = new ArrayList<Effects.Access>();
    for (SymbolicState.Access it : end.accesses()) {
      // A load after a store may see it.
      require(it.store() || written.isEmpty());
      (it.store() ? written : read)
          .add(new Effects.Access(it.when(), it.memory(), it.address(), it.value()));
    }
    Effects.Transfer transfer = null;
    if (end.jump() instanceof SymbolicState.Jump(Expr when, Expr target, Expr delayed)) {
      require(delayed instanceof Expr.Const);
      transfer = new Effects.Transfer(when, target, Exprs.is(delayed, 1));
    }
    Expr skipIf = end.asks(Stmt.Control.SKIP);
    return new Effects(
        writes,
        read,
        written,
        transfer,
        Exprs.is(skipIf, 0) ? null : skipIf,
        trap,
        trapIf,
        early,
        readsBack);
  }

  /** The elements that slots choose, in the order of their fields. */
  List<Expr.Read> chosen() {
    return chosen;
  }

  /** By slot, the {@link SpecialValues} that the effects do not hold for. */
  Map<Integer, Set<Long>> setAside() {
    return setAside;
  }

  /** A condition's usual value, if only some special values of an operand change it. */
  @Override
  protected Expr assume(Expr condition) {
    if (SpecialValues.of(condition) instanceof SpecialValues special) {
      setAside.computeIfAbsent(special.slot(), _ -> new TreeSet<>()).addAll(special.values());
      return special.usually(condition) ? Exprs.TRUE : Exprs.FALSE;
    }
    return isRare.test(condition) ? Exprs.FALSE : condition;
  }

  @Override
  protected Expr input(Expr leaf) {
    return leaf instanceof Expr.Read(var register, var index)
        ? new Expr.Field(fieldOf(register, index), register.width())
        : leaf;
  }

  @Override
  protected Expr loaded(int width) {
    require(Fields.isLoaded(Fields.LOADED + loads));
    return new Expr.Field(Fields.LOADED + loads++, width);
  }

  /** Whoever uses the instruction keeps a result apart from the registers that are read later. */
  @Override
  protected Expr reread(Register register, Expr index, List<Stmt.Write> writes) {
    if (Exprs.read(register, index) instanceof Expr.Const wired) {
      return wired;
    }
    int field = fieldOf(register, index);
    for (Stmt.Write write : writes.reversed()) {
      int written = fieldOf(write.register(), write.index());
      if (written == field) {
        readsBack |= Fields.isPort(field);
        return write.value();
      }
      early |=
          (Fields.isPort(field) || Fields.isPort(written))
              && mayShare.test(register, write.register());
    }
    return new Expr.Field(field, register.width());
  }

  private int fieldOf(Register register, Expr index) {
    if (index instanceof Expr.Const at) {
      return state.fieldOf(Unit.whole(register, (int) at.value()).element());
    }
    BitSet fields = Fields.in(index);
    if (fields.nextSetBit(0) >= Fields.STATE) {
      return state.anyOf(register);
    }
    require(fields.cardinality() == 1 && Fields.isBits(fields.length() - 1));
    require(!Formulas.usesAddress(index));
    var place = new Expr.Read(register, index);
    if (!chosen.contains(place)) {
      require(Fields.isPort(Fields.PORT + chosen.size()));
      chosen.add(place);
    }
    return Fields.PORT + chosen.indexOf(place);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new Unusable();
    }
  }
}
