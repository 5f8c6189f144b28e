package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Written;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reading of a statement: a form or an alias, with the operands that were written as names. */
public final class Candidate {
  /** What an argument is for. */
  public sealed interface Target {
    /** The number of the operand in a slot. */
    record Slot(int slot, Written.Number number) implements Target {}

    /** A number that the template spells out. */
    record Exactly(long value) implements Target {}
  }

  private final @Nullable Form form;
  private final @Nullable Alias alias;
  private final int shortest;

  /** Its place in the description, with all aliases after the instructions. */
  final int rank;

  final long[] named;

  /** For each slot, where its name starts in the text, or -1 if it is a number. */
  final int[] namedAt;

  final List<Target> targets;

  Candidate(
      @Nullable Form form,
      @Nullable Alias alias,
      int shortest,
      int rank,
      long[] named,
      int[] namedAt,
      List<Target> targets) {
    this.form = form;
    this.alias = alias;
    this.shortest = shortest;
    this.rank = rank;
    this.named = named;
    this.namedAt = namedAt;
    this.targets = targets;
  }

  /** Null for an alias. */
  public @Nullable Form form() {
    return form;
  }

  /** Null for a form. */
  public @Nullable Alias alias() {
    return alias;
  }

  /** The length of a form in bytes, or a lower bound for an alias. */
  public int shortest() {
    return shortest;
  }

  /** Whether this is a form that fits any values that another one does. */
  boolean takesAllThat(Candidate other) {
    boolean same = form != null && Exprs.is(form.guard(), 1);
    for (int at = 0; same && at < targets.size(); at++) {
      same =
          targets.get(at) instanceof Target.Slot(_, var own)
              && other.targets.get(at) instanceof Target.Slot(_, var theirs)
              && own == theirs
              && !Formulas.usesAddress(own.shown());
    }
    return same;
  }

  /** What each argument of the match is for. */
  public List<Target> targets() {
    return targets;
  }

  /** Where the name that fills a slot starts in the text, or -1 if a number fills it. */
  public int nameStart(int slot) {
    return namedAt[slot];
  }

  /** The bits of a slot that a name fills. */
  public long namedBits(int slot) {
    return named[slot];
  }
}
