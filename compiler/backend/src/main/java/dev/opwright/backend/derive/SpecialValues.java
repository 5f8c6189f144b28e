package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Values of an operand that a behaviour treats apart, such as a register number that means zero or
 * the counter. Each such value makes an opcode of its own, and the others make one together.
 *
 * @param values at most {@link #MOST} of the slot's bits
 */
record SpecialValues(int slot, List<Long> values) {
  private static final int MOST = 2;
  private static final int NARROWEST = 3;
  private static final int WIDEST = 6;

  /** The values for which a condition on one operand's bits is not as usual; null for any other. */
  static @Nullable SpecialValues of(Expr condition) {
    var fields = new HashSet<Expr>();
    Formulas.contains(
        condition, part -> part instanceof Expr.Field && fields.add(part) && fields.size() > 1);
    if (fields.size() != 1
        || !(fields.iterator().next() instanceof Expr.Field(int slot, int width))
        || !Fields.isBits(slot)
        || width < NARROWEST
        || width > WIDEST
        || Formulas.usesAddress(condition)) {
      return null;
    }
    Map<Boolean, List<Long>> sides =
        LongStream.range(0, 1L << width)
            .boxed()
            .collect(Collectors.partitioningBy(bits -> holds(condition, bits)));
    List<Long> rare = Collections.min(sides.values(), Comparator.comparingInt(List::size));
    return rare.size() <= MOST ? new SpecialValues(slot, rare) : null;
  }

  /** What such a condition is for all the other values. */
  boolean usually(Expr condition) {
    long bits = 0;
    while (values.contains(bits)) {
      bits++;
    }
    return holds(condition, bits);
  }

  private static boolean holds(Expr condition, long bits) {
    long[] fields = new long[Fields.PORT];
    Arrays.fill(fields, bits);
    return Formulas.evaluate(condition, fields, 0, 0) != 0;
  }
}
