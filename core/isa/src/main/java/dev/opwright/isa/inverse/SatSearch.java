package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.logic.Circuit;
import dev.opwright.isa.logic.Solver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** The last resort: asks the SAT solver. Every question may throw {@code Gates.TooHard}. */
final class SatSearch implements Strategy {
  private final Access access;
  private final Solver solver = new Solver();
  private final int[] field;
  private final int[] address = solver.variables(64);
  private final int[] next = solver.variables(64);
  private final int[] bound = solver.variables(64);
  private final Circuit circuit = new Circuit(solver, this::input);

  SatSearch(Access access) {
    this.access = access;
    this.field = solver.variables(access.width());
  }

  private int[] input(Expr leaf) {
    int[] bits = leaf instanceof Expr.Address at ? at.next() ? next : address : field;
    return Arrays.copyOf(leaf instanceof Expr.Local ? bound : bits, leaf.width());
  }

  private List<Integer> given(Site site) {
    var assumed = new ArrayList<>(Solver.being(address, site.address()));
    assumed.addAll(Solver.being(next, site.next()));
    assumed.add(circuit.bits(access.condition())[0]);
    return assumed;
  }

  @Override
  public synchronized long guess(long value, Site site) {
    Expr preference = access.preference();
    int[] rank = preference == null ? new int[0] : circuit.bits(preference);
    List<Integer> assumed = given(site);
    assumed.addAll(Solver.being(circuit.bits(access.function()), value));
    if (!solver.satisfiable(assumed)) {
      return 0;
    }
    solver.minimise(rank, assumed);
    solver.minimise(field, assumed);
    return solver.valueOf(field);
  }

  SortedValues neighbours(Site site, long signBit) {
    int width = access.function().width();
    Expr key = Exprs.binary(BinaryOp.XOR, access.function(), Exprs.constant(width, signBit));
    return (start, upwards) -> {
      long flip = upwards ? 0 : -1L >>> (64 - width);
      OptionalLong found = leastFrom(upwards ? key : Exprs.not(key), start ^ flip, site);
      return found.isPresent() ? OptionalLong.of(found.getAsLong() ^ flip) : found;
    };
  }

  private synchronized OptionalLong leastFrom(Expr key, long start, Site site) {
    int[] bits = circuit.bits(key);
    Expr inRange = Exprs.binary(BinaryOp.AT_MOST_UNSIGNED, new Expr.Local(0, key.width()), key);
    List<Integer> assumed = given(site);
    assumed.addAll(Solver.being(bound, start));
    assumed.add(circuit.bits(inRange)[0]);
    if (!solver.satisfiable(assumed)) {
      return OptionalLong.empty();
    }
    solver.minimise(bits, assumed);
    return OptionalLong.of(solver.valueOf(bits));
  }

  /** A legal field, and its site, at which {@code claim} is false; empty if there is none. */
  synchronized List<Proof.Sample> refute(Expr claim) {
    List<Integer> assumed = List.of(circuit.bits(access.condition())[0], -circuit.bits(claim)[0]);
    if (!solver.satisfiable(assumed)) {
      return List.of();
    }
    var site = new Site(solver.valueOf(address), solver.valueOf(next));
    return List.of(new Proof.Sample(solver.valueOf(field), site));
  }
}
