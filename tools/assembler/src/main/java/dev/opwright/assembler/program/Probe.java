package dev.opwright.assembler.program;

import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a test that acts on the running machine. It takes the room of one instruction
 * word, so that it has an address of its own.
 */
public sealed interface Probe {
  Text place();

  Expression.Position position();

  /** Gives a register one value, or memory a run of them. */
  record Setting(
      Text place, Expression.Position position, Expression target, List<Expression> values)
      implements Probe {}

  record Check(
      Text place, Expression.Position position, Expression condition, @Nullable String message)
      implements Probe {}

  /** The end of the test. */
  record End(Text place, Expression.Position position) implements Probe {}
}
