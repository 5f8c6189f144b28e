package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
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

  /** A name in the text. It {@code repeats} if its slot has stood before. */
  record NameRead(int slot, Operand operand, long bits, int start, int end, boolean repeats) {}

  /**
   * All that does not depend on which names were written.
   *
   * @param rank its place in the description, with all aliases after the instructions
   * @param namedAt for each slot, where its name starts in the text, or -1 if it is a number
   * @param inverses for each argument, once the encoder has looked it up
   * @param holes the same for an alias
   */
  record Common(
      @Nullable Form form,
      @Nullable AliasPlan plan,
      int shortest,
      int rank,
      int[] namedAt,
      List<NameRead> names,
      Target[] targets,
      boolean hasDistance,
      @Nullable Inverse[] inverses,
      @Nullable HoleCheck[] holes) {}

  final Common common;
  final long[] named;

  // For an alias, once they are known. All who share a candidate have the same options off.
  AliasPlan.Line @Nullable [] lines;
  @Nullable Lengths lengths;

  /** The one that it was made from by giving it other names, or else itself. */
  final Candidate model;

  /** Of a model, once a {@link Packer} has needed it. */
  @Nullable Packing packing;

  Candidate(Common common, long[] named) {
    this.common = common;
    this.named = named;
    this.model = this;
  }

  private Candidate(Candidate model, long[] named) {
    this.common = model.common;
    this.named = named;
    this.model = model;
  }

  Candidate withNames(long[] others) {
    return new Candidate(model, others);
  }

  /** Null for an alias. */
  public @Nullable Form form() {
    return common.form;
  }

  /** Null for a form. */
  public @Nullable Alias alias() {
    return common.plan == null ? null : common.plan.alias;
  }

  /** The length of a form in bytes, or a lower bound for an alias. */
  public int shortest() {
    return common.shortest;
  }

  /** Whether this is a form that fits any values that another one does. */
  boolean takesAllThat(Candidate other) {
    Form form = common.form;
    Target[] targets = common.targets;
    boolean same = form != null && Exprs.is(form.guard(), 1) && !form.mayBeShadowed();
    for (int at = 0; same && at < targets.length; at++) {
      same =
          targets[at] instanceof Target.Slot(_, var own)
              && other.target(at) instanceof Target.Slot(_, var theirs)
              && own == theirs
              && !Formulas.usesAddress(own.shown());
    }
    return same;
  }

  public int argumentCount() {
    return common.targets.length;
  }

  /** What an argument of the match is for. */
  public Target target(int argument) {
    return common.targets[argument];
  }

  /** Where the name that fills a slot starts in the text, or -1 if a number fills it. */
  public int nameStart(int slot) {
    return common.namedAt[slot];
  }

  /** The bits of a slot that a name fills. */
  public long namedBits(int slot) {
    return named[slot];
  }
}
