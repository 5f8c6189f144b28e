package dev.opwright.backend.derive;

import dev.opwright.isa.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One instruction of a rule, and what goes into each of its slots. */
public record Step(Spelling spelling, int cells, List<Filler> slots) {
  /** What stands in a slot. */
  public sealed interface Filler {}

  public record Text(String text) implements Filler {}

  /** The rule's input of that index. */
  public record Input(int index, RegisterSlot slot) implements Filler {}

  public record Result(RegisterSlot slot) implements Filler {}

  /** The rule's immediate of that index. */
  public record Constant(int index) implements Filler {}

  public record Label(Destination destination) implements Filler {}

  /** An opcode with its usual operands, but for the given ones. */
  static Step of(Opcode opcode, Map<Integer, Filler> given) {
    var slots = new ArrayList<Filler>();
    for (String usual : opcode.usual()) {
      slots.add(given.getOrDefault(slots.size(), new Text(usual)));
    }
    return new Step(opcode.variant().spellings().getFirst(), opcode.cells(), slots);
  }

  Step exchanged() {
    return withFillers(
        filler -> filler instanceof Input input ? new Input(1 - input.index, input.slot) : filler);
  }

  Step withFillers(UnaryOperator<Filler> change) {
    return new Step(spelling, cells, slots.stream().map(change).toList());
  }

  /** A short account of what stands in a slot. */
  String nameOf(int slot) {
    return switch (slots.get(slot)) {
      case Text(String text) -> text;
      case Input input -> "in" + input.index;
      case Constant constant -> "constant" + constant.index;
      case Result _ -> "out";
      case Label _ -> "label";
    };
  }

  public @Nullable Destination destination() {
    for (Filler filler : slots) {
      if (filler instanceof Label(Destination destination)) {
        return destination;
      }
    }
    return null;
  }
}
