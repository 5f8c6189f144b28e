package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds vectors for all the probes of one form. Random samples meet most of them cheaply, and the
 * solver is asked about the rest. A probe only counts as met by a vector that has been written.
 */
final class Director {
  /** The random search ends after so many samples in a row that meet nothing new. */
  private static final int PATIENCE = 60;

  /** The ways in which the unknowns that an example leaves open are filled in. */
  private static final int FILLINGS = 24;

  private static final int EXAMPLES = 4;

  /** The entries of a table that are tried one by one for a probe. */
  private static final int ENTRIES = 20;

  /** Code that compares its fields with so many constants is a table, which chance cannot cover. */
  private static final int MANY_SELECTORS = 16;

  /** A constant that the code compares a field with. */
  private record Selector(Expr.Field field, long value) {}

  final StepModel model;

  private final List<Selector> selectors = new ArrayList<>();
  private final SplittableRandom random;
  private final Predicate<Effects> writer;
  private final VectorReport report;
  private final List<Sample> kept = new ArrayList<>();
  private final List<Probe> all = new ArrayList<>();
  private final Set<Probe> open = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The open probes by their statement, or under null. One run then tells which may be met. */
  private final Map<@Nullable Stmt, List<Probe>> bySite = new IdentityHashMap<>();

  /** By whether they are bare, and by the fields that they fix. */
  private final Map<List<Object>, ProbeSolver> solvers = new HashMap<>();

  /** What a probe that a sample meets counts as. */
  private VectorReport.Result whenMet = VectorReport.Result.MET;

  /** The writer gives whether the machine has done the same as the model. */
  Director(
      StepModel model, SplittableRandom random, Predicate<Effects> writer, VectorReport report) {
    this.model = model;
    this.random = random;
    this.writer = writer;
    this.report = report;
  }

  void add(List<Probe> probes) {
    all.addAll(probes);
    open.addAll(probes);
    probes.forEach(it -> bySite.computeIfAbsent(it.site(), _ -> new ArrayList<>()).add(it));
  }

  /**
   * Closes the probes that a vector from a file meets. It takes on each new hook that this runs.
   */
  void credit(Sample sample, Given given, Set<String> probedHooks) {
    if (model.hasHooks()) {
      model.run(
          sample,
          given,
          (site, _) -> {
            if (site instanceof Stmt.Trap(String name) && !probedHooks.contains(name)) {
              add(model.hookProbes(it -> it.equals(name) && probedHooks.add(name)));
            }
          });
    }
    if (!open.isEmpty()) {
      settle(visitor -> model.run(sample, given, visitor));
    }
  }

  /**
   * Settles every open probe.
   *
   * @param impossible keeps, from form to form, which formulas never hold
   * @param found what a probe counts as once a sample meets it
   */
  void direct(Map<Expr, Boolean> impossible, VectorReport.Result found) {
    whenMet = found;
    Stmt.all(model.own).forEach(stmt -> stmt.inputs().forEach(this::noteSelectors));
    search(PATIENCE);
    // Once a rare path has a sample, the search finds most of what lies on it.
    eachOpen(
        probe -> {
          if (probe.kind() == Probe.Kind.PATH) {
            aim(probe);
          }
        });
    eachOpen(
        probe -> {
          if (impossible.computeIfAbsent(probe.needs(), ProbeSolver::neverHolds)) {
            close(probe, VectorReport.Result.IMPOSSIBLE);
          }
        });
    search(3 * PATIENCE + 8 * kept.size());
    // Faults go first, since the solver's budget may run out.
    for (Probe.Kind kind : List.of(Probe.Kind.values()).reversed()) {
      eachOpen(
          probe -> {
            if (probe.kind() == kind && kind != Probe.Kind.PATH) {
              aim(probe);
            }
          });
    }
    search(10 * PATIENCE + 16 * kept.size());
    eachOpen(probe -> close(probe, VectorReport.Result.MISSED));
    solvers.clear();
  }

  private void noteSelectors(Expr expr) {
    if (expr instanceof Expr.Binary(var op, Expr.Field field, Expr.Const known, _)
        && op.compares()) {
      selectors.add(new Selector(field, known.value()));
    }
    expr.children().forEach(this::noteSelectors);
  }

  private void eachOpen(Consumer<Probe> action) {
    for (Probe probe : all) {
      if (open.contains(probe)) {
        action.accept(probe);
      }
    }
  }

  private void close(Probe probe, VectorReport.Result result) {
    open.remove(probe);
    Objects.requireNonNull(bySite.get(probe.site())).removeIf(it -> !open.contains(it));
    report.add(model.title(), probe, result);
  }

  private void search(int patience) {
    for (int idle = 0; idle < patience && !open.isEmpty(); idle++) {
      Sample sample = model.randomWithOutside(random);
      if (!kept.isEmpty() && random.nextBoolean()) {
        sample = mixed(kept.get(random.nextInt(kept.size())), sample);
      }
      if (selectors.size() >= MANY_SELECTORS && random.nextBoolean()) {
        Selector selector = selectors.get(random.nextInt(selectors.size()));
        long near = selector.value + (random.nextBoolean() ? 0 : random.nextInt(-2, 3));
        sample.inputs()[selector.field.slot()] = near & Type.mask(selector.field.width());
      }
      if (offer(sample)) {
        idle = 0;
      }
    }
  }

  /** Mostly a known sample, so that it stays on a rare path, with some values of another. */
  private Sample mixed(Sample known, Sample other) {
    Sample sample = known.at(known.address());
    Arrays.setAll(sample.inputs(), at -> (random.nextInt(4) == 0 ? other : known).inputs()[at]);
    Arrays.setAll(sample.state(), at -> (random.nextInt(3) == 0 ? other : known).state()[at]);
    return sample;
  }

  private ProbeSolver solver(Probe probe, Map<Expr, Expr> fixed) {
    boolean bare = probe.bare() != null;
    return solvers.computeIfAbsent(List.of(bare, fixed), _ -> new ProbeSolver(model, bare, fixed));
  }

  /** Asks the smallest questions first. */
  private void aim(Probe probe) {
    if (probe.site() instanceof Stmt site) {
      ProbeSolver near = solvers.computeIfAbsent(List.of(), _ -> new ProbeSolver(model, false));
      Expr arrives = near.arrival(site, probe);
      ProbeSolver.Answer answer = near.solve(arrives, Exprs.TRUE);
      if (answer instanceof ProbeSolver.Example example) {
        answer = meets(probe, near, example) ? answer : byEntries(probe, near, arrives, example);
      }
      // A whole table is too much for the solver.
      if (conclude(probe, answer) || selectors.size() >= MANY_SELECTORS) {
        return;
      }
    }
    ProbeSolver solver = solver(probe, Map.of());
    if (!solver.isSpent()) {
      conclude(probe, pursue(probe, solver));
    }
  }

  /** Gives whether the answer settles the probe. An example here is one that has met it. */
  private boolean conclude(Probe probe, ProbeSolver.Answer answer) {
    if (answer == ProbeSolver.None.PROVED) {
      close(probe, VectorReport.Result.IMPOSSIBLE);
    } else if (answer == ProbeSolver.None.UNSEEN) {
      close(probe, VectorReport.Result.UNSEEN);
    }
    return answer != ProbeSolver.None.UNKNOWN;
  }

  /** In a table, takes the entries that lead to a probe one by one, since each has little code. */
  private ProbeSolver.Answer byEntries(
      Probe probe, ProbeSolver near, Expr arrives, ProbeSolver.Example first) {
    if (selectors.size() < MANY_SELECTORS) {
      return ProbeSolver.None.UNKNOWN;
    }
    Expr.Field field = selectors.get(selectors.size() / 2).field;
    ProbeSolver.Answer next = first;
    Expr others = arrives;
    boolean unseen = false;
    for (int tried = 0; next instanceof ProbeSolver.Example example; tried++) {
      if (tried == ENTRIES || !(example.values().get(field) instanceof Long value)) {
        return ProbeSolver.None.UNKNOWN;
      }
      Expr entry = Exprs.constant(field.width(), value);
      ProbeSolver.Answer answer = pursue(probe, solver(probe, Map.of(field, entry)));
      if (answer instanceof ProbeSolver.Example || answer == ProbeSolver.None.UNKNOWN) {
        return answer;
      }
      unseen |= answer == ProbeSolver.None.UNSEEN;
      others = Exprs.and(others, Exprs.not(Exprs.equal(field, entry)));
      next = near.solve(others, Exprs.TRUE);
    }
    return unseen && next == ProbeSolver.None.PROVED ? ProbeSolver.None.UNSEEN : next;
  }

  private ProbeSolver.Answer pursue(Probe probe, ProbeSolver solver) {
    Expr condition = solver.condition(probe);
    Expr wanted = Exprs.TRUE;
    for (int round = 0; round < EXAMPLES; round++) {
      ProbeSolver.Answer answer = solver.solve(condition, wanted);
      if (!(answer instanceof ProbeSolver.Example example) || meets(probe, solver, example)) {
        return answer;
      }
      // Another form may own these fields, or the access may be to a register: try others.
      for (Map.Entry<Expr, Long> value : example.values().entrySet()) {
        if (value.getKey() instanceof Expr.Field field
            && field.width() > 1
            && random.nextBoolean()) {
          Expr same = Exprs.equal(field, Exprs.constant(field.width(), value.getValue()));
          wanted = Exprs.and(wanted, Exprs.not(same));
        }
      }
    }
    return ProbeSolver.None.UNKNOWN;
  }

  /** Fills in what an example leaves open, until it meets the probe. */
  private boolean meets(Probe probe, ProbeSolver solver, ProbeSolver.Example example) {
    for (int filling = 0; filling < FILLINGS; filling++) {
      Sample sample = solver.apply(example, model.randomWithOutside(random));
      sample = filling < FILLINGS / 2 ? sample : mixed(sample, model.randomWithOutside(random));
      if (model.run(sample, (_, _) -> {}) instanceof Effects effects
          && model.meets(probe, effects)
          && offer(sample)
          && !open.contains(probe)) {
        return true;
      }
    }
    return false;
  }

  /** Writes a sample's vector if it meets an open probe, and gives whether it has. */
  private boolean offer(Sample sample) {
    return settle(visitor -> model.run(sample, visitor)) && kept.add(sample);
  }

  private boolean settle(Function<BiConsumer<Stmt, Effects>, @Nullable Effects> step) {
    var met = new ArrayList<>(bySite.getOrDefault(null, List.of()));
    Effects effects =
        step.apply(
            (site, now) -> {
              for (Probe probe : bySite.getOrDefault(site, List.of())) {
                if (now.value(probe.needs()) != 0) {
                  met.add(probe);
                }
              }
            });
    if (effects == null) {
      return false;
    }
    met.removeIf(probe -> !model.meets(probe, effects));
    if (met.isEmpty() || !writer.test(effects)) {
      return false;
    }
    met.stream().filter(open::contains).forEach(probe -> close(probe, whenMet));
    return true;
  }
}
