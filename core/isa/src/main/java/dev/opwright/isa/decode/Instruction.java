package dev.opwright.isa.decode;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.logic.Equivalence;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One decoded instruction: its form, its operands' raw bits and its address. */
public final class Instruction {
  private final Form form;
  private final long[] fields;
  private final long address;

  public Instruction(Form form, long[] fields, long address) {
    this.form = form;
    this.fields = fields.clone();
    this.address = address;
  }

  /** Reads the operands from the instruction at {@code offset}. */
  Instruction(Form form, byte[] bytes, int offset, long address) {
    this.form = form;
    this.fields = form.readFields(bytes, offset);
    this.address = address;
  }

  public Form form() {
    return form;
  }

  public long[] fields() {
    return fields.clone();
  }

  public long address() {
    return address;
  }

  /** Its bytes, with ignored bits zero. */
  public byte[] bytes() {
    return form.toBytes(fields);
  }

  /** Whether both have behaviours, and those are proved equal but for their cycles. */
  public boolean doesTheSameAs(Instruction other) {
    return form.behaviour() instanceof Behaviour own
        && other.form.behaviour() instanceof Behaviour theirs
        && Equivalence.holds(own.withFields(fields), theirs.withFields(other.fields));
  }

  /**
   * Whether both are one instruction under two spellings, as {@code ret} and {@code jmp r7} may be.
   * Between two declarations, doing nothing proves nothing: a hint's effect may just not be
   * described.
   */
  public boolean isSpellingOf(Instruction other) {
    if (form == other.form) {
      return true;
    }
    if (form.length() != other.form.length() || !doesTheSameAs(other)) {
      return false;
    }
    Behaviour own = Objects.requireNonNull(form.behaviour()).withFields(fields);
    Behaviour theirs = Objects.requireNonNull(other.form.behaviour()).withFields(other.fields);
    return form.variant().origin().span().equals(other.form.variant().origin().span())
        || (own.cycles().equals(theirs.cycles())
            && !own.body().stream().allMatch(Stmt.Cycles.class::isInstance));
  }

  public String text() {
    var out = new StringBuilder(32);
    form.print(out, fields, address);
    return out.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Instruction it
        && form == it.form
        && address == it.address
        && Arrays.equals(fields, it.fields);
  }

  @Override
  public int hashCode() {
    return Objects.hash(form, address, Arrays.hashCode(fields));
  }

  @Override
  public String toString() {
    return text();
  }
}
