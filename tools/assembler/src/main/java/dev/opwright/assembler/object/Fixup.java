package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;

/** Bytes of a known number that wait for the values of names. */
public sealed interface Fixup {
  int fragment();

  /** Where the bytes are among the object's. */
  int position();

  record Code(int fragment, int position, int length, Instruction instruction) implements Fixup {}

  record Data(int fragment, int position, int cells, Text place, Expression value)
      implements Fixup {}
}
