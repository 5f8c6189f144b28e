package dev.opwright.isa.encode;

import dev.opwright.isa.decode.Form;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The readings of a statement, shortest first. Statements with the same shape and names share them,
 * and so what has been worked out about them.
 */
public final class Candidates extends AbstractList<Candidate> implements RandomAccess {
  final Candidate[] all;

  private final boolean haveDistances;

  /** Whether any is an alias, or a form that a longer one may start like. */
  final boolean mayStartLonger;

  @Nullable Lengths lengths;

  /** The encoding of a statement without numbers, if it is the same at every address. */
  @Nullable Encoding constant;

  Candidates(Candidate[] all) {
    this.all = all;
    boolean distances = false;
    boolean longer = false;
    for (Candidate candidate : all) {
      distances |= candidate.common.hasDistance();
      longer |= !(candidate.form() instanceof Form form) || form.lookahead() > form.length();
    }
    this.haveDistances = distances;
    this.mayStartLonger = longer;
  }

  static Candidates of(List<Candidate> candidates) {
    return new Candidates(candidates.toArray(new Candidate[0]));
  }

  /** Whether any has a number that is written as a distance, for which an address may stand. */
  public boolean haveDistances() {
    return haveDistances;
  }

  /** What tells it from other lists, as the key of a map. It is cheap to hash. */
  public Object key() {
    return all;
  }

  @Override
  public Candidate get(int index) {
    return all[index];
  }

  @Override
  public Candidate getFirst() {
    return all[0];
  }

  @Override
  public int size() {
    return all.length;
  }
}
