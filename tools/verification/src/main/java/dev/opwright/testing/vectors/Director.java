package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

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

  private final StepModel model;
  private final SplittableRandom random;
  private final Predicate<Effects> writer;
  private final VectorReport report;
  private final List<Sample> kept = new ArrayList<>();
  private final List<Probe> open = new ArrayList<>();

  /** The writer gives whether the machine has done the same as the model. */
  Director(
      StepModel model, SplittableRandom random, Predicate<Effects> writer, VectorReport report) {
    this.model = model;
    this.random = random;
    this.writer = writer;
    this.report = report;
  }

  void direct(List<Probe> probes) {
    open.addAll(probes);
    search(PATIENCE);
    if (open.isEmpty()) {
      return;
    }
    var solver = new ProbeSolver(model);
    Set<Probe> tried = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int at = 0; at < open.size(); at++) {
      Probe probe = open.get(at);
      if (tried.add(probe)) {
        aim(solver, probe);
        at = -1;
      }
    }
    search(10 * PATIENCE);
    open.forEach(probe -> report.add(model.form, probe, VectorReport.Result.MISSED));
  }

  private void search(int patience) {
    for (int idle = 0; idle < patience && !open.isEmpty(); idle++) {
      Sample sample = model.random(random);
      if (!kept.isEmpty() && random.nextBoolean()) {
        sample = mixed(kept.get(random.nextInt(kept.size())), sample);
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

  private void aim(ProbeSolver solver, Probe probe) {
    Expr condition = solver.condition(probe);
    Expr wanted = Exprs.TRUE;
    for (int round = 0; round < EXAMPLES; round++) {
      ProbeSolver.Answer answer = solver.solve(condition, wanted);
      if (!(answer instanceof ProbeSolver.Example example)) {
        if (answer == ProbeSolver.None.PROVED) {
          open.removeIf(it -> isSame(it, probe));
          report.add(model.form, probe, VectorReport.Result.IMPOSSIBLE);
        }
        return;
      }
      for (int filling = 0; filling < FILLINGS; filling++) {
        Sample sample = solver.apply(example, model.random(random));
        sample = filling < FILLINGS / 2 ? sample : mixed(sample, model.random(random));
        if (model.run(sample) instanceof Effects effects
            && model.meets(probe, effects)
            && offer(sample)) {
          return;
        }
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
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole bodies would be slow.
  private static boolean isSame(Probe one, Probe other) {
    return one == other;
  }

  /** Writes a sample's vector if it meets an open probe, and gives whether it has. */
  private boolean offer(Sample sample) {
    Effects effects = model.run(sample);
    if (effects == null) {
      return false;
    }
    Set<Probe> met = Collections.newSetFromMap(new IdentityHashMap<>());
    open.stream().filter(probe -> model.meets(probe, effects)).forEach(met::add);
    if (met.isEmpty() || !writer.test(effects)) {
      return false;
    }
    kept.add(sample);
    met.forEach(probe -> report.add(model.form, probe, VectorReport.Result.MET));
    open.removeIf(met::contains);
    return true;
  }
}
