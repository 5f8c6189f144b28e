package dev.opwright.emulator.engine;

import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import org.jspecify.annotations.Nullable;

/** A decoded instruction at its address, with what running it has shown. */
public final class Op {
  public final long address;
  public final long next;

  /** Null for bytes that do not decode. */
  public final @Nullable Form form;

  public final long[] fields;
  public final Routine routine;

  /** The cells that its decoding rests on, which may be more than its own. */
  final int extent;

  public Handler handler;

  /** Whether the interpreter must leave it to the runner, or look it up afresh. */
  boolean special;

  /** Whether its cells have changed since it was decoded. */
  boolean stale;

  /** The instruction at {@link #next}, once execution has gone there. */
  @Nullable Op following;

  Op(long address, long next, @Nullable Form form, long[] fields, Routine routine, int extent) {
    this.address = address;
    this.next = next;
    this.form = form;
    this.fields = fields;
    this.routine = routine;
    this.extent = extent;
    this.handler = routine;
  }

  @Nullable Instruction instruction() {
    return form == null ? null : new Instruction(form, fields, address);
  }
}
