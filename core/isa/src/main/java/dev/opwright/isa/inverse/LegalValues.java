package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.NumberStyle;
import java.util.ArrayList;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongFunction;

/** The numbers that an operand can have: their range, their alignment and their neighbours. */
public final class LegalValues {
  /** How many excluded values in a row are stepped over before the solver is asked. */
  private static final int MAX_STEPS = 256;

  /** How many values from each end suggest the alignment. */
  private static final int ALIGNMENT_SAMPLES = 16;

  /**
   * The extent of the legal numbers; for an operand that is relative, of the distances.
   *
   * @param step what the differences between them are multiples of
   */
  public record Range(long least, long most, long step, boolean isDistance) {
    @Override
    public String toString() {
      boolean unsigned = most < least;
      return (isDistance ? "distance " : "")
          + (unsigned ? Long.toUnsignedString(least) : least)
          + ".."
          + (unsigned ? Long.toUnsignedString(most) : most)
          + (step > 1 ? " in steps of " + step : "");
    }
  }

  private final Inverse inverse;
  private final boolean isDistance;
  private final Type order;
  private final long signBit;
  private final Function<Site, SortedValues> neighbours;

  LegalValues(Inverse inverse) {
    int width = inverse.type.width();
    this.inverse = inverse;
    this.isDistance = !(inverse.base instanceof Expr.Const);
    this.order = isDistance || inverse.type.isSigned() ? Type.signed(width) : Type.unsigned(width);
    this.signBit = order.isSigned() ? 1L << (width - 1) : 0;
    this.neighbours = neighbours();
  }

  private Function<Site, SortedValues> neighbours() {
    Access access = inverse.distance;
    Linear linear = Linear.of(access);
    if (linear != null && inverse.strategy instanceof Strategy.Formula) {
      return site -> skippingExcluded(linear.neighbours(site, signBit), site);
    }
    if (ValueTable.suits(access)) {
      var table = inverse.strategy instanceof ValueTable own ? own : ValueTable.of(access);
      SortedValues all = table.neighbours(signBit);
      return _ -> all;
    }
    var search = inverse.strategy instanceof SatSearch own ? own : new SatSearch(access);
    return site -> search.neighbours(site, signBit);
  }

  private SortedValues skippingExcluded(SortedValues all, Site site) {
    return (key, upwards) -> {
      OptionalLong found = all.from(key, upwards);
      for (int steps = 0; steps < MAX_STEPS; steps++) {
        if (found.isEmpty()
            || inverse.encodeDistance(found.getAsLong() ^ signBit, site).isPresent()) {
          return found;
        }
        found = beyond(all, found.getAsLong(), upwards);
      }
      return new SatSearch(inverse.distance).neighbours(site, signBit).from(key, upwards);
    };
  }

  private OptionalLong beyond(SortedValues all, long key, boolean upwards) {
    long edge = upwards ? Type.mask(order.width()) : 0;
    return key == edge ? OptionalLong.empty() : all.from(key + (upwards ? 1 : -1), upwards);
  }

  /**
   * The range at a site.
   *
   * @throws Gates.TooHard if only the solver can tell, and it gives up
   */
  public Range range(Site site) {
    SortedValues all = neighbours.apply(site);
    long least = all.from(0, true).orElse(signBit);
    long most = all.from(Type.mask(order.width()), false).orElse(signBit);
    long step = 0;
    for (boolean upwards : new boolean[] {true, false}) {
      OptionalLong key = OptionalLong.of(upwards ? least : most);
      for (int count = 0; count < ALIGNMENT_SAMPLES && key.isPresent() && step != 1; count++) {
        step = greatestCommonDivisor(step, key.getAsLong() - least);
        key = beyond(all, key.getAsLong(), upwards);
      }
    }
    return new Range(numberOf(least), numberOf(most), provedStep(least, step, site), isDistance);
  }

  /** Shrinks a step until the solver finds no legal value off it. */
  private long provedStep(long least, long guess, Site site) {
    Access access = inverse.distance;
    if (guess == 0
        || guess == 1
        || (ShiftedField.of(access.function()) != null && access.smallestWins())) {
      return guess == 0 ? 1 : guess;
    }
    int width = order.width();
    Expr value =
        Formulas.substitute(
            access.function(),
            leaf ->
                leaf instanceof Expr.Address at
                    ? Exprs.constant(at.width(), at.next() ? site.next() : site.address())
                    : leaf);
    Expr offset = Exprs.binary(BinaryOp.SUB, value, Exprs.constant(width, least ^ signBit));
    Expr rest =
        Exprs.binary(
            Long.bitCount(guess) == 1 ? BinaryOp.AND : BinaryOp.REM_UNSIGNED,
            offset,
            Exprs.constant(width, Long.bitCount(guess) == 1 ? guess - 1 : guess));
    Long off =
        Prover.least(
            rest,
            Exprs.and(access.condition(), Exprs.not(Exprs.equal(rest, Exprs.constant(width, 0)))));
    return off == null ? guess : provedStep(least, greatestCommonDivisor(guess, off), site);
  }

  /**
   * The range at a site, for people who write the numbers in a style.
   *
   * @throws Gates.TooHard if only the solver can tell, and it gives up
   */
  public String describe(Site site, NumberStyle style) {
    return style.isReal()
        ? extent(reals(site), it -> style.format(it, order))
        : range(site).toString();
  }

  private RealValues reals(Site site) {
    return new RealValues(neighbours.apply(site), order.width(), signBit);
  }

  private static String extent(RealValues reals, LongFunction<String> show) {
    return show.apply(reals.least().orElse(0)) + ".." + show.apply(reals.most().orElse(0));
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, Long.remainderUnsigned(a, b));
  }

  private long numberOf(long key) {
    return order.number(key ^ signBit);
  }

  String whyNot(long number, Site site, NumberStyle style) {
    var plain = new NumberStyle(style.notation(), false, style.mark(), style.digits());
    boolean wide = order.width() == 64 && !inverse.type.isSigned();
    LongFunction<String> show = it -> plain.format(it, wide ? Type.unsigned(64) : Type.signed(64));
    try {
      String fault = style.isReal() ? realFault(number, site, show) : fault(number, site, show);
      return show.apply(number) + " " + fault;
    } catch (Gates.TooHard _) {
      return show.apply(number) + " cannot be encoded: the search for its bits gave up";
    }
  }

  private String realFault(long bits, Site site, LongFunction<String> show) {
    RealValues reals = reals(site);
    OptionalLong below = reals.from(bits & Type.mask(order.width()), false);
    OptionalLong above = reals.from(bits & Type.mask(order.width()), true);
    boolean within = below.isPresent() && above.isPresent();
    return (within ? "cannot be encoded" : "is out of range " + extent(reals, show))
        + nearest(below, above, show);
  }

  private String fault(long number, Site site, LongFunction<String> show) {
    Range range = range(site);
    long mask = Type.mask(order.width());
    long base = inverse.baseAt(site);
    boolean inType = inverse.type.holds(number);
    long key = inType ? (number - base) & mask ^ signBit : number < 0 ? 0 : mask;
    SortedValues all = neighbours.apply(site);
    OptionalLong below = inType || number > 0 ? all.from(key, false) : OptionalLong.empty();
    OptionalLong above = inType || number < 0 ? all.from(key, true) : OptionalLong.empty();
    long value = inType ? numberOf(key) : number - base;
    String reason;
    if (below.isEmpty() || above.isEmpty()) {
      long least = range.least;
      if (inverse.type.sign() == Type.Sign.EITHER && !inverse.isRelative() && range.most == mask) {
        least = least == 0 && range.step == 1 ? -1L << (order.width() - 1) : least;
        above = above.isPresent() && least < 0 ? OptionalLong.empty() : above;
      }
      reason =
          isDistance
              ? "is out of reach: the distance %s is not in %s..%s"
                  .formatted(value, least, range.most)
              : "is out of range %s..%s".formatted(show.apply(least), show.apply(range.most));
    } else if (Long.remainderUnsigned(value - range.least, range.step) != 0) {
      String subject = isDistance ? "is misaligned: the distance " + value + " " : "";
      long remainder = Math.floorMod(range.least, range.step);
      reason =
          subject
              + "is not a multiple of "
              + range.step
              + (remainder == 0 ? "" : ", plus " + remainder);
    } else {
      reason = "cannot be encoded";
    }
    return reason
        + nearest(
            below,
            above,
            it -> show.apply(isDistance ? (numberOf(it) + base) & mask : numberOf(it)));
  }

  private static String nearest(OptionalLong below, OptionalLong above, LongFunction<String> show) {
    var nearest = new ArrayList<String>();
    below.ifPresent(it -> nearest.add(show.apply(it)));
    above.ifPresent(it -> nearest.add(show.apply(it)));
    return switch (nearest.size()) {
      case 0 -> "";
      case 1 -> "; the nearest legal value is " + nearest.getFirst();
      default -> "; the nearest legal values are " + String.join(" and ", nearest);
    };
  }
}
