package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.logic.Gates;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Whether an encoder inverts its access function, and how that is known. */
public sealed interface Proof {
  /** Every legal field was tried. */
  record Exhaustive(long fields) implements Proof {}

  /** The solver found that no field and no address goes wrong. */
  record BySat() implements Proof {}

  /** Not proved: only some fields were tried. */
  record Sampled(long fields) implements Proof {}

  /** {@code field} gives {@code value}, but the encoder answers {@code answer}. */
  record Refuted(long field, long value, long answer, Site site) implements Proof {}

  /** There is no formula or table, and the solver cannot find fields in reasonable time. */
  record OutOfReach() implements Proof {}

  /** One input of an access function. */
  record Sample(long field, Site site) {}

  /** Checks an inverse by the cheapest means that settles it. */
  static Proof of(Inverse inverse) {
    Access access = inverse.distance;
    boolean fixed =
        !Formulas.usesAddress(access.function())
            && !(inverse.strategy instanceof Strategy.Formula(Expr encoder)
                && Formulas.usesAddress(encoder));
    if (inverse.strategy instanceof ValueTable || (fixed && access.width() <= 13)) {
      return everyField(inverse);
    }
    if (!(inverse.strategy instanceof Strategy.Formula(Expr encoder))) {
      return samples(inverse, 32);
    }
    try {
      Expr answer = Formulas.withField(encoder, access.function());
      Expr claim =
          Exprs.and(
              Exprs.equal(Formulas.withField(access.function(), answer), access.function()),
              Formulas.withField(access.condition(), answer));
      List<Sample> wrong = new SatSearch(access).refute(claim);
      return wrong.isEmpty() ? new BySat() : tried(inverse, wrong.iterator(), false);
    } catch (Gates.TooHard _) {
      return fixed && access.width() <= 24 ? everyField(inverse) : samples(inverse, 100_000);
    }
  }

  private static Proof everyField(Inverse inverse) {
    LongStream fields = LongStream.range(0, 1L << inverse.distance.width());
    return tried(inverse, fields.mapToObj(it -> new Sample(it, Site.NOWHERE)).iterator(), true);
  }

  private static Proof samples(Inverse inverse, int count) {
    var random = new SplittableRandom(1);
    long mask = Type.mask(inverse.distance.width());
    Stream<Sample> samples =
        Stream.generate(
            () ->
                new Sample(
                    random.nextLong() & mask, new Site(random.nextLong(), random.nextLong())));
    try {
      return tried(inverse, samples.limit(count).iterator(), false);
    } catch (Gates.TooHard _) {
      return new OutOfReach();
    }
  }

  private static Proof tried(Inverse inverse, Iterator<Sample> samples, boolean all) {
    long count = 0;
    while (samples.hasNext()) {
      Sample sample = samples.next();
      if (inverse.distance.allows(sample.field)) {
        count++;
        long value = inverse.distance.at(sample.field, sample.site);
        if (inverse.encodeDistance(value, sample.site).isEmpty()) {
          long number = inverse.type.number(inverse.whole.at(sample.field, sample.site));
          return new Refuted(
              sample.field, number, inverse.strategy.guess(value, sample.site), sample.site);
        }
      }
    }
    return all ? new Exhaustive(count) : new Sampled(count);
  }
}
