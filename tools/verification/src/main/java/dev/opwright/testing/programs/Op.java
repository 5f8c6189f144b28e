package dev.opwright.testing.programs;

import dev.opwright.isa.decode.Form;

/** An instruction that is not yet in any place. */
sealed interface Op {
  /**
   * One that decodes.
   *
   * @param literal what it finds in cells that it is the first to load
   */
  record Legal(Form form, long[] fields, long literal) implements Op {}

  /** One that does not. */
  record Illegal(byte[] bytes) implements Op {}

  default byte[] encoding() {
    return switch (this) {
      case Legal legal -> legal.form.toBytes(legal.fields);
      case Illegal illegal -> illegal.bytes;
    };
  }
}
