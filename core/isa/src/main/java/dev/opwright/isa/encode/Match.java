package dev.opwright.isa.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The ways to read one statement. They share its expressions, whose values decide between them.
 *
 * @param candidates shortest first; never empty
 * @param optionsOff the options that were off, which also holds within aliases
 */
public record Match(Candidates candidates, List<Argument> arguments, Set<String> optionsOff) {
  public Match(List<Candidate> candidates, List<Argument> arguments, Set<String> optionsOff) {
    this(Candidates.of(candidates), arguments, optionsOff);
  }

  /**
   * Where an expression stands in the text. It is empty for an offset that was left out, whose
   * value is 0.
   *
   * @param isFloat whether its value is to be the bits of a double
   */
  public record Argument(int start, int end, boolean isFloat) {}

  /** The fewest bytes that any values could give. */
  public int shortest() {
    return candidates.get(0).shortest();
  }

  /** The same, with only those candidates whose {@link Candidate#shortest} is this. */
  public Match onlyOfLength(int length) {
    var fitting = new ArrayList<Candidate>(candidates.size());
    for (Candidate candidate : candidates.all) {
      if (candidate.shortest() == length) {
        fitting.add(candidate);
      }
    }
    return fitting.size() == candidates.size() ? this : new Match(fitting, arguments, optionsOff);
  }

  /** Whether all values give the same length. */
  public boolean hasFixedLength() {
    Candidate first = candidates.get(0);
    for (int at = 0; at < candidates.size(); at++) {
      Candidate candidate = candidates.get(at);
      if (candidate.form() == null
          || candidate.shortest() != shortest() && !first.takesAllThat(candidate)) {
        return false;
      }
    }
    return true;
  }
}
