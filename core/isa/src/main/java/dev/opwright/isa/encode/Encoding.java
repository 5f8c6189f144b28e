package dev.opwright.isa.encode;

import java.util.function.Supplier;

/** What encoding a statement gives. */
public sealed interface Encoding {
  /** The stored bytes of one instruction, or of all those of an alias. */
  record Bytes(byte[] bytes) implements Encoding {}

  /**
   * No candidate takes these values. The reason is worked out only on demand: while sizes settle,
   * misfits are common and harmless.
   *
   * @param argument the one at fault, or -1 for the statement as a whole
   */
  record Misfit(int argument, Supplier<String> reason) implements Encoding {}
}
