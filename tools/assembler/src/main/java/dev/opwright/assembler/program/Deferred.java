package dev.opwright.assembler.program;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work of a known size that waits for the values of names. */
public sealed interface Deferred {
  Fragment fragment();

  /** An instruction for the {@code length} bytes at a position among the program's. */
  record Code(Fragment fragment, int position, int length, Instruction instruction)
      implements Deferred {}

  record Data(Fragment fragment, int position, int cells, Text place, Expression value)
      implements Deferred {}

  record Assertion(Fragment fragment, Text place, Expression condition, @Nullable String message)
      implements Deferred {}

  /** A message whose parts are strings and expressions. */
  record Message(Fragment fragment, Text place, AsmCode code, List<Object> parts)
      implements Deferred {}

  /** A range of memory to be written as a file; without a length, all that follows its start. */
  record Save(
      Fragment fragment, Text place, String file, Expression start, @Nullable Expression length)
      implements Deferred {}
}
