package dev.opwright.isa.encode;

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

  @Nullable Lengths lengths;

  /** The encoding of a statement without numbers, if it is the same at every address. */
  @Nullable Encoding constant;

  Candidates(Candidate[] all) {
    this.all = all;
  }

  static Candidates of(List<Candidate> candidates) {
    return new Candidates(candidates.toArray(new Candidate[0]));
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
