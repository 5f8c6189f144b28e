package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Expression;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import org.jspecify.annotations.Nullable;

/** The words that name the running machine, in the statements of a test. */
final class StateTerms {
  private final Processor processor;
  private final Names names;

  StateTerms(Processor processor, Names names) {
    this.processor = processor;
    this.names = names;
  }

  /** A register, a flag or the cycles; null for any other word. */
  @Nullable Expression state(String word) {
    if (word.equalsIgnoreCase("cycles")) {
      return new Expression.Cycles();
    }
    Place place = processor.stateNames().find(word);
    // A label of the program comes before a register that programs cannot name, such as a latch.
    boolean isLabel =
        place != null
            && !processor.matcher().spells(word)
            && names.peek(word).resolved().isDefined();
    // Expressions have 64 bits, so a wider register is named by its limbs.
    return place == null || isLabel || place.width() > Long.SIZE
        ? null
        : new Expression.State(place);
  }

  @Nullable Memory memory(String word) {
    return processor.description().state().memories().stream()
        .filter(it -> it.name().equalsIgnoreCase(word))
        .findFirst()
        .orElse(null);
  }
}
