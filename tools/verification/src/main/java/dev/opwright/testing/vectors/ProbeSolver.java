package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the SAT solver for a sample that meets a probe, or for the proof that there is none. */
final class ProbeSolver {
  /** A small budget, since there are thousands of questions and nearly all are easy. */
  private static final int CONFLICTS = 600;

  /** Conflicts are cheap in a question of up to {@link #SMALL} bits, or about one statement. */
  private static final int SMALL_CONFLICTS = 4000;

  private static final int SMALL = 1500;

  /** In the bits of all formulas asked about, not seconds, so that the vectors are repeatable. */
  private static final long MAX_EFFORT = 400_000;

  /** Formulas share their parts, so larger ones are left to the solver to compare. */
  private static final int MAX_COMPARED = 3000;

  /** The solver's verdict. */
  sealed interface Answer {}

  /** Values of the unknowns that matter. */
  record Example(Map<Expr, Long> values) implements Answer {}

  /** There is no example. */
  enum None implements Answer {
    PROVED,
    /** Proved as far as a vector can set and see. */
    UNSEEN,
    UNKNOWN
  }

  // Every effect is turned into a write to a scratch register, so that runs compare as states.
  private static final int TARGET = -1;
  private static final int CYCLES = -2;
  private static final int TRAP = -3;
  private static final int DELAYED = -4;
  private static final int CONTROLS = -5;
  private static final int ACCESSES = CONTROLS - Stmt.Control.values().length;

  private final StepModel model;
  private final Expr address;
  private final List<String> traps = new ArrayList<>();
  private final boolean alwaysHides;
  private final SymbolicExecutor executor;
  private final SymbolicState original;
  private final Expr legal;
  private final Expr plain;
  private final List<Integer> loadInputs;
  private final Map<Expr, Expr> fixed;
  private @Nullable Arrivals arrivals;
  private long effort;

  /** Whether the last condition leaves out something that no vector can set or see. */
  private boolean hides;

  // Accesses by position; for a store, its memory and width.
  private final Set<Integer> unusedLoads = new HashSet<>();
  private final Map<Integer, String> plainStores = new HashMap<>();

  private int loads;
  private int accesses;

  /** A bare one ends each run at its trap, which keeps the formulas small. */
  ProbeSolver(StepModel model, boolean bare) {
    this(model, bare, Map.of());
  }

  /** For the cases in which some fields have constant values. */
  ProbeSolver(StepModel model, boolean bare, Map<Expr, Expr> fixed) {
    this.fixed = fixed;
    this.loadInputs = model.loadInputs(bare);
    this.model = model;
    this.address = new Expr.Address(model.description.state().counter().width(), false);
    this.executor =
        new SymbolicExecutor(Integer.MAX_VALUE) {
          @Override
          protected Expr input(Expr leaf) {
            return unknown(leaf);
          }
        };
    this.original = Objects.requireNonNull(run(bare ? model.own : model.body).normal());
    this.legal = legal();
    this.plain = plain();
    this.alwaysHides = hides;
  }

  private Expr unknown(Expr leaf) {
    if (leaf instanceof Expr.Address(int width, boolean next)) {
      Expr distance = Exprs.constant(address.width(), next ? model.form.cells() : 0);
      return Exprs.resize(Exprs.binary(BinaryOp.ADD, address, distance), width, false);
    } else if (leaf instanceof Expr.Read(var register, _) && register.firstSlot() < 0) {
      return Exprs.constant(leaf.width(), 0);
    } else if (leaf instanceof Expr.Read(var register, _) && !isSet(register)) {
      hides = true;
      return Exprs.constant(leaf.width(), 0);
    }
    return leaf instanceof Expr.Field ? fixed.getOrDefault(leaf, leaf) : leaf;
  }

  private boolean isSet(Register register) {
    return StepModel.isListed(register) || model.outside.contains(register);
  }

  private static Expr scratch(int slot) {
    return new Expr.Read(StepModel.scratch(slot, Long.SIZE), Exprs.FALSE);
  }

  private static Stmt note(int slot, Expr value) {
    return new Stmt.Write(
        StepModel.scratch(slot, Long.SIZE), Exprs.FALSE, Exprs.resize(value, Long.SIZE, false));
  }

  private SymbolicExecutor.Outcome run(List<Stmt> body) {
    loads = 0;
    accesses = 0;
    Stmt next = note(TARGET, new Expr.Address(address.width(), true));
    return executor.run(Probe.join(List.of(next), Stmt.flatMap(body, this::asWrites)));
  }

  private List<Stmt> asWrites(Stmt stmt) {
    int access = ACCESSES - 3 * accesses;
    return switch (stmt) {
      case Stmt.Load(var local, var memory, var at) -> {
        if (local.id() == Stmt.Load.DUMMY && !memory.ports()) {
          unusedLoads.add(accesses);
        }
        accesses++;
        Expr value = new Expr.Field(loadInputs.get(loads++), local.width());
        yield List.of(note(access, Exprs.TRUE), note(access - 1, at), new Stmt.Set(local, value));
      }
      case Stmt.Store(var memory, var at, var value) -> {
        if (!memory.ports() && !memory.holdsRegisters()) {
          plainStores.put(accesses, memory.name() + " " + value.width());
        }
        accesses++;
        yield List.of(note(access, Exprs.TRUE), note(access - 1, at), note(access - 2, value));
      }
      case Stmt.Jump(var target, boolean delayed) ->
          List.of(note(TARGET, target), note(DELAYED, delayed ? Exprs.TRUE : Exprs.FALSE));
      case Stmt.Cycles(var count) ->
          List.of(
              note(
                  CYCLES,
                  Exprs.binary(
                      BinaryOp.ADD, scratch(CYCLES), Exprs.resize(count, Long.SIZE, false))));
      case Stmt.Trap trap when !trap.equals(Probe.REACHED) -> {
        if (!traps.contains(trap.name())) {
          traps.add(trap.name());
        }
        Expr number = Exprs.constant(Long.SIZE, traps.indexOf(trap.name()) + 1L);
        // The step does not end, so it has no cycles.
        yield List.of(note(TRAP, number), note(CYCLES, Exprs.FALSE), Stmt.Control.STOP);
      }
      case Stmt.Control control when control != Stmt.Control.STOP ->
          List.of(note(CONTROLS - control.ordinal(), Exprs.TRUE));
      default -> List.of(stmt);
    };
  }

  /** What holds of every instruction of the form. */
  private Expr legal() {
    Modes modes = model.description.modes();
    Expr exists = Exprs.FALSE;
    for (int setting = 0; setting < modes.settings(); setting++) {
      Expr holds = Exprs.constant(1, model.form.variant().origin().modes() >>> setting);
      for (int at = 0; at < modes.all().size(); at++) {
        Expr on = modes.all().get(at).condition();
        holds = Exprs.and(holds, (setting >> at & 1) == 0 ? on : Exprs.not(on));
      }
      exists = Exprs.binary(BinaryOp.OR, exists, holds);
    }
    for (Map.Entry<Expr, Expr> field : fixed.entrySet()) {
      exists = Exprs.and(exists, Exprs.equal(field.getKey(), field.getValue()));
    }
    return Exprs.and(Exprs.and(model.form.guard(), exists), multiple(address, model.alignment));
  }

  private static Expr multiple(Expr value, long unit) {
    Expr low = Exprs.and(value, Exprs.constant(value.width(), unit - 1));
    return Exprs.equal(low, Exprs.constant(value.width(), 0));
  }

  /** What {@link StepModel#run} asks of a sample besides. No proof may assume it. */
  private Expr plain() {
    Expr holds = Exprs.and(multiple(address, model.unit), below(address, model.addressLimit));
    if (!model.outside.isEmpty()) {
      boolean hid = hides;
      holds = Exprs.and(holds, executor.start().value(model.undisturbed));
      hides = hid;
    }
    return Exprs.and(holds, landsAligned());
  }

  private Expr landsAligned() {
    return multiple(original.value(scratch(TARGET)), model.alignment);
  }

  private static Expr below(Expr value, long limit) {
    return Exprs.binary(BinaryOp.LESS_UNSIGNED, value, Exprs.constant(value.width(), limit));
  }

  /** The condition under which a probe takes effect at its statement, seen or not. */
  Expr arrival(Stmt site, Probe probe) {
    if (arrivals == null) {
      arrivals = new Arrivals(model, executor);
    }
    Expr condition = Exprs.and(legal, arrivals.when(site, probe.needs()));
    hides = alwaysHides;
    return condition;
  }

  /** The condition under which a probe is met. */
  Expr condition(Probe probe) {
    hides = alwaysHides;
    effort += Stmt.all(probe.body()).size();
    SymbolicExecutor.Outcome outcome = run(Objects.requireNonNullElse(probe.bare(), probe.body()));
    if (probe.kind() != Probe.Kind.FAULT) {
      SymbolicState reached = outcome.traps().get(Probe.REACHED.name());
      return reached == null
          ? Exprs.FALSE
          : Exprs.and(Exprs.and(legal, landsAligned()), reached.when());
    }
    SymbolicState faulty = Objects.requireNonNull(outcome.normal());
    var places = new LinkedHashSet<Expr.Read>();
    Stream.concat(original.writes().stream(), faulty.writes().stream())
        .forEach(write -> places.add(new Expr.Read(write.register(), write.index())));
    Expr differs = Exprs.FALSE;
    for (Expr.Read place : places) {
      Expr right = after(original, place);
      Expr wrong = after(faulty, place);
      if (Formulas.size(right, MAX_COMPARED) > MAX_COMPARED || !right.equals(wrong)) {
        if (isShown(place.register()) && !isOnlyOnTheBus(place.register().firstSlot(), faulty)) {
          differs = Exprs.binary(BinaryOp.OR, differs, Exprs.not(Exprs.equal(right, wrong)));
        } else {
          hides = true;
        }
      }
    }
    return Exprs.and(legal, differs);
  }

  /** A vector shows neither an unused load, nor a store that the next access overwrites. */
  private boolean isOnlyOnTheBus(int slot, SymbolicState faulty) {
    int position = (ACCESSES - slot) / 3;
    if (slot > ACCESSES || unusedLoads.contains(position)) {
      return slot <= ACCESSES;
    }
    int access = ACCESSES - 3 * position;
    Expr place = original.value(scratch(access - 1));
    return plainStores.get(position) instanceof String kind
        && kind.equals(plainStores.get(position + 1))
        && Formulas.size(place, MAX_COMPARED) <= MAX_COMPARED
        && Exprs.is(original.value(scratch(access - 3)), 1)
        && place.equals(original.value(scratch(access - 4)))
        && (Exprs.is(faulty.value(scratch(access)), 0)
            || place.equals(faulty.value(scratch(access - 1))));
  }

  private boolean isShown(Register register) {
    return isSet(register)
        && register.firstSlot() != CONTROLS - Stmt.Control.WAIT.ordinal()
        && register.firstSlot() != CONTROLS - Stmt.Control.HOLD_INTERRUPTS.ordinal();
  }

  /** The final value of a place whose index is over the state at the start. */
  private static Expr after(SymbolicState state, Expr.Read place) {
    var index = new Expr.Local(Integer.MAX_VALUE, place.index().width());
    state.bind(index, place.index());
    return state.value(new Expr.Read(place.register(), index));
  }

  /** Whether a formula is proved false for all values of what it reads. */
  static boolean neverHolds(Expr formula) {
    return isRefuted(new Abstraction().of(formula));
  }

  /** The same for one that is abstract already. */
  static boolean isRefuted(Expr formula) {
    try {
      return Prover.example(formula, Exprs.TRUE, SMALL_CONFLICTS) == null;
    } catch (Gates.TooHard _) {
      return false;
    }
  }

  /** Whether the effort that one form may take is used up. */
  boolean isSpent() {
    return effort > MAX_EFFORT;
  }

  /** Looks for a plain example that also has a wanted property. */
  Answer solve(Expr condition, Expr wanted) {
    var abstraction = new Abstraction();
    Expr question = abstraction.of(condition);
    int bits = abstraction.size();
    effort += bits;
    try {
      Map<Expr, Long> values =
          Prover.example(
              question,
              abstraction.of(Exprs.and(plain, wanted)),
              bits <= SMALL ? SMALL_CONFLICTS : CONFLICTS);
      return values == null ? (hides ? None.UNSEEN : None.PROVED) : new Example(values);
    } catch (Gates.TooHard _) {
      effort += 8L * bits;
      return None.UNKNOWN;
    }
  }

  /** A sample with an example's values in it. */
  Sample apply(Example example, Sample base) {
    long at = example.values.getOrDefault(address, base.address());
    Sample sample =
        base.at(
            Long.compareUnsigned(at, model.addressLimit) < 0 ? at & -model.unit : base.address());
    example.values.forEach(
        (leaf, value) -> {
          if (leaf instanceof Expr.Field field) {
            sample.inputs()[field.slot()] = value;
          }
        });
    // The reads within an index come before the read that has it.
    example.values.forEach(
        (leaf, value) -> {
          if (leaf instanceof Expr.Read(var register, var index)
              && isSet(register)
              && !Formulas.contains(index, Expr.Local.class::isInstance)) {
            long element = model.start(sample).value(index);
            if (element >= 0 && element < register.count()) {
              sample.state()[register.firstSlot() + (int) element] = value;
            }
          }
        });
    return sample;
  }
}
