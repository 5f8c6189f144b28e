package dev.opwright.isa.encode;

import java.util.Objects;
import java.util.Set;

/** Bounds on the bytes that a statement can take, whatever its values. */
public record Lengths(int least, int most) {
  /** An alias that leads through more than these may be recursive, and so has no upper bound. */
  private static final int MAX_DEPTH = 4;

  private static final int UNBOUNDED = 1 << 20;

  /** Of an alias that cannot take the names that were written. */
  private static final Lengths NONE = new Lengths(UNBOUNDED, 0);

  static Lengths of(Match match, Matcher matcher) {
    Lengths lengths = of(match, matcher, 0);
    return lengths.least > lengths.most ? new Lengths(match.shortest(), UNBOUNDED) : lengths;
  }

  private static Lengths of(Match match, Matcher matcher, int depth) {
    int least = UNBOUNDED;
    int most = 0;
    for (Candidate candidate : match.candidates().all) {
      if (candidate.form() != null) {
        least = Math.min(least, candidate.shortest());
        most = Math.max(most, candidate.shortest());
        continue;
      } else if (candidate.lengths == null && depth == MAX_DEPTH) {
        return new Lengths(match.shortest(), UNBOUNDED);
      }
      Lengths ofAlias = candidate.lengths;
      if (ofAlias == null) {
        ofAlias = ofAlias(candidate, match.optionsOff(), matcher, depth);
        candidate.lengths = ofAlias;
      }
      least = Math.min(least, ofAlias.least);
      most = Math.max(most, ofAlias.most);
    }
    return new Lengths(least, most);
  }

  private static Lengths ofAlias(
      Candidate candidate, Set<String> optionsOff, Matcher matcher, int depth) {
    AliasPlan plan = Objects.requireNonNull(candidate.common.plan());
    AliasPlan.Line[] lines = plan.lines(matcher, candidate, optionsOff);
    if (lines.length < plan.alias.lines().size()) {
      return NONE;
    }
    int least = 0;
    int most = 0;
    for (AliasPlan.Line line : lines) {
      Lengths ofLine = of(line.match(), matcher, depth + 1);
      if (ofLine.least > ofLine.most) {
        return NONE;
      }
      least = Math.min(UNBOUNDED, least + ofLine.least);
      most = Math.min(UNBOUNDED, most + ofLine.most);
    }
    return new Lengths(least, most);
  }

  public boolean areEqual() {
    return least == most;
  }
}
