package dev.opwright.modula2.check;

import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The labels of one CASE, which must be constant and distinct. */
final class Labels {
  private final Site site;
  private final DataType type;
  private final TreeMap<BigInteger, Interval> taken = new TreeMap<>();

  Labels(Site site, DataType type) {
    this.site = site;
    this.type = type instanceof DataType.Ordinal ordinal ? ordinal.base() : type;
  }

  /** Checks the labels of one alternative. */
  List<Interval> add(List<Expression.Element> labels) {
    var intervals = new ArrayList<Interval>();
    for (Expression.Element label : labels) {
      Term first = value(label.first());
      Term last = label.last() == null ? first : value(label.last());
      if (!(first instanceof Term.Whole(BigInteger low, _))
          || !(last instanceof Term.Whole(BigInteger high, _))) {
        continue;
      }
      Map.Entry<BigInteger, Interval> below = taken.floorEntry(high);
      if (low.compareTo(high) > 0) {
        site.error(
            Modula2Code.OUT_OF_RANGE,
            label.first().span(),
            "the lower bound is above the upper one");
      } else if (below != null && below.getValue().high().compareTo(low) >= 0) {
        site.error(
            Modula2Code.DUPLICATE, label.first().span(), "this label repeats an earlier one");
      } else {
        intervals.add(new Interval(low, high));
        taken.put(low, intervals.getLast());
      }
    }
    return intervals;
  }

  private Term value(Expression label) {
    return site.conversions()
        .assigned(site.expressions().ordinalConstant(label), type, label.span());
  }
}
