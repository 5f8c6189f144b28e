package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import java.util.Arrays;
import java.util.HashMap;
import java.util.OptionalLong;

/**
 * Inverts a function of a small field by trying every field once.
 *
 * @param values in signed order
 * @param fields the one for each value
 */
record ValueTable(long[] values, int[] fields) implements Strategy {
  static final int MAX_BITS = 18;

  static ValueTable of(Access access) {
    var fields = new HashMap<Long, Integer>();
    Expr preference = access.preference();
    for (int field = 0; field < 1 << access.width(); field++) {
      if (access.allows(field)) {
        fields.merge(
            access.at(field, Site.NOWHERE),
            field,
            (old, added) -> preference != null && beats(preference, added, old) ? added : old);
      }
    }
    long[] values = fields.keySet().stream().mapToLong(Long::longValue).sorted().toArray();
    return new ValueTable(
        values, Arrays.stream(values).mapToInt(it -> fields.getOrDefault(it, 0)).toArray());
  }

  static boolean suits(Access access) {
    return access.width() <= MAX_BITS && !Formulas.usesAddress(access.function());
  }

  private static boolean beats(Expr preference, int field, int other) {
    return Long.compareUnsigned(
            Formulas.evaluate(preference, field, 0, 0), Formulas.evaluate(preference, other, 0, 0))
        < 0;
  }

  @Override
  public long guess(long value, Site site) {
    int at = Arrays.binarySearch(values, value);
    return at < 0 ? 0 : fields[at];
  }

  SortedValues neighbours(long signBit) {
    // Flipping the top bit makes a signed sort an unsigned one.
    long[] keys = Arrays.stream(values).map(it -> it ^ signBit ^ Long.MIN_VALUE).toArray();
    Arrays.sort(keys);
    return keys.length == 0
        ? (_, _) -> OptionalLong.empty()
        : SortedValues.in(keys.length - 1, index -> keys[(int) index] ^ Long.MIN_VALUE);
  }
}
